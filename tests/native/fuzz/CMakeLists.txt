if(PKBENCH_FUZZ)
  add_executable(fuzz-requests libfuzzer.cpp mutation.cpp target.cpp)
  target_link_options(fuzz-requests PRIVATE -fsanitize=fuzzer)
else()
  add_executable(fuzz-requests replay.cpp mutation.cpp target.cpp ../unit/implementations.cpp)
  # The second sanitiser would nearly double the JSON library's time to compile.
  target_compile_options(commands INTERFACE -fno-sanitize=undefined)
  add_test(NAME requests COMMAND fuzz-requests ${PROJECT_BINARY_DIR}/seeds)
endif()
target_link_libraries(fuzz-requests PRIVATE core commands)
set_target_properties(fuzz-requests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
