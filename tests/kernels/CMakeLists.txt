add_compile_options(-O0)

add_executable(kernel-tests curve_test.cpp field_test.cpp rsa_test.cpp)
target_link_libraries(kernel-tests PRIVATE core GTest::gtest_main)
set_target_properties(kernel-tests PROPERTIES UNITY_BUILD ON)

add_executable(constant-time constant_time.cpp)
target_link_libraries(constant-time PRIVATE core)

add_executable(count-instructions count_instructions.cpp)
target_link_libraries(count-instructions PRIVATE core)
