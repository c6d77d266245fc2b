add_to_core(batch batch_curve.cpp forms.cpp self_test.cpp curve/recode.cpp
  engines/ecdh.cpp engines/ecdsa.cpp engines/elgamal.cpp engines/key_pairs.cpp engines/multiply.cpp engines/rsa.cpp
  engines/rsa_pss.cpp
  support/interfaces.cpp support/inverse.cpp support/number.cpp support/scratch.cpp)

# The forms set their own optimisation, whatever the build type. Unoptimised, a vector file would emit standard inline
# functions that the linker could hand to code on an older CPU.
function(add_form flags)
  target_sources(core PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY core PROPERTIES COMPILE_OPTIONS "${flags}")
endfunction()

# Vectorising a copy of words that were just stored one by one only stalls it.
set(word_flags -O2 -fno-tree-vectorize)
add_form("${word_flags}" ecdsa_scalars.cpp forms/word_curves.cpp forms/word_rsa.cpp)
add_form(-O1 forms/plain_curves.cpp forms/plain_rsa.cpp)

include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" PKBENCH_X86_64)
if(PKBENCH_X86_64)
  # GCC would build each vector constant from a scalar one, on the ports that the arithmetic needs.
  set(constants_from_memory $<$<CXX_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
  add_form("${word_flags};-mssse3" forms/adx_curves.cpp forms/adx_rsa.cpp)
  add_form("-O2;-mavx2;${constants_from_memory}" forms/avx2_curves.cpp forms/avx2_rsa.cpp)
  add_form("-O2;-mavx512f;-mavx512ifma" forms/ifma_curves.cpp forms/ifma_rsa.cpp)
endif()

# Built on request by scripts/test-kernels.sh, from the very objects that the binary has.
find_package(GTest CONFIG QUIET)
if(GTest_FOUND AND EXISTS ${PROJECT_SOURCE_DIR}/../tests/kernels)
  add_subdirectory(${PROJECT_SOURCE_DIR}/../tests/kernels ${PROJECT_BINARY_DIR}/kernel-tests EXCLUDE_FROM_ALL)
endif()
