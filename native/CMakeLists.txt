cmake_minimum_required(VERSION 3.22)
project(pkbench LANGUAGES CXX)

option(PKBENCH_MPI "Use MPI if it is found" ON)
option(PKBENCH_WERROR "Treat warnings as errors" ON)
option(PKBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PKBENCH_TESTS "Build the tests instead of the binary" OFF)
option(PKBENCH_FUZZ "Build the fuzzer instead of the binary; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The hot loops ask for unrolling themselves; -O3 adds only build time.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${PKBENCH_WERROR}>:-Werror>)

find_package(OpenMP REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)
find_path(GMP_INCLUDE_DIR gmpxx.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

# Each folder adds its sources, flags and libraries to this one target.
add_library(core STATIC)
target_include_directories(core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(core SYSTEM PUBLIC ${GMP_INCLUDE_DIR})
target_link_libraries(core PUBLIC ${GMP_LIBRARY} OpenSSL::Crypto Threads::Threads)
if(PKBENCH_SANITIZE)
  target_compile_options(core PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(core PUBLIC -fsanitize=address,undefined)
  target_compile_definitions(core PRIVATE PKBENCH_SANITIZE)
endif()
if(PKBENCH_FUZZ)
  target_compile_options(core PUBLIC -fsanitize=fuzzer-no-link)
endif()

# Adds sources that are compiled as one unit, since parsing the standard headers is most of a small file's cost.
# Their private names must differ. Kernels with flags of their own use plain target_sources instead.
set_target_properties(core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
function(add_to_core group)
  target_sources(core PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY core PROPERTIES UNITY_GROUP ${group})
endfunction()

# The catalogue is never timed, and its tables are slow to optimise.
set_source_files_properties(${PROJECT_BINARY_DIR}/CMakeFiles/core.dir/Unity/unity_catalogue_cxx.cxx
  PROPERTIES COMPILE_OPTIONS -Og)

foreach(folder support parallel field curve scalar schemes papers catalogue loader harness algorithms cli)
  add_subdirectory(${folder})
endforeach()

if(PKBENCH_TESTS)
  enable_testing()
  add_subdirectory(../tests/native tests)
else()
  foreach(folder batch implementations plugins stopwatch)
    add_subdirectory(${folder})
  endforeach()
endif()
if(PKBENCH_TESTS OR PKBENCH_FUZZ)
  add_subdirectory(../tests/native/fuzz fuzz)
endif()
