add_to_core(base gmp_field.cpp program.cpp square_root.cpp)
target_sources(core PRIVATE multipliers.cpp)
# A vector load of limbs that were just stored one by one stalls the CPU.
set_source_files_properties(multipliers.cpp TARGET_DIRECTORY core PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
