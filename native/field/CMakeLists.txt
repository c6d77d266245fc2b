add_to_core(base gmp_field.cpp program.cpp square_root.cpp)
target_sources(core PRIVATE multipliers.cpp)
