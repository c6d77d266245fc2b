find_package(nlohmann_json 3.11 REQUIRED)
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${OpenMP_CXX_FLAGS}" flags)

# The binary and the fuzzer each compile these in one unit with their own, since the JSON library is slow to compile.
add_library(commands INTERFACE)
target_sources(commands INTERFACE answer.cpp answer_arithmetic.cpp describe.cpp events.cpp request.cpp run.cpp
  serve.cpp)
target_link_libraries(commands INTERFACE nlohmann_json::nlohmann_json)
target_compile_definitions(commands INTERFACE
  PKBENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" PKBENCH_FLAGS="${flags}")

if(PKBENCH_TESTS OR PKBENCH_FUZZ)
  return()
endif()

add_executable(pkbench-native main.cpp)
target_link_libraries(pkbench-native PRIVATE core commands)
# Nothing here is timed, and the JSON library is slow to optimise.
target_compile_options(pkbench-native PRIVATE -Og)
# Of an inline function, the linker keeps the first copy that it meets. Timed code must get the optimised one.
target_link_options(pkbench-native PRIVATE LINKER:--whole-archive $<TARGET_FILE:core> LINKER:--no-whole-archive)
# Otherwise the binary would hold its own copy of std::cout, and a plug-in, which looks in its libraries first, would
# find the one that was never constructed.
target_compile_options(pkbench-native PRIVATE -fPIC)
set_target_properties(pkbench-native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS pkbench-native DESTINATION .)
