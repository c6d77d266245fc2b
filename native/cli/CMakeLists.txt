find_package(nlohmann_json 3.11 REQUIRED)

add_executable(pkbench-native answer.cpp describe.cpp main.cpp request.cpp run.cpp)
target_link_libraries(pkbench-native PRIVATE core nlohmann_json::nlohmann_json)
# Nothing here is timed, and the JSON library is slow to optimise. -Og compiles as quickly as -O0, and matters
# because the linker may hand this target's copy of an inline function to timed code.
target_compile_options(pkbench-native PRIVATE -Og)
set_target_properties(pkbench-native PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${OpenMP_CXX_FLAGS}" flags)
target_compile_definitions(pkbench-native PRIVATE
  PKBENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" PKBENCH_FLAGS="${flags}")

install(TARGETS pkbench-native DESTINATION .)
