# What scripts/fuzz.sh installs beside the toolchain, since nothing else needs Clang.
name: pkbench-fuzz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=21
  - compiler-rt=21
  - llvm-tools=21
  - llvm-openmp
