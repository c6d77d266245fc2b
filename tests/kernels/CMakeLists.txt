add_compile_options(-O0)

add_library(form-tests OBJECT curve_test.cpp rsa_test.cpp)
target_link_libraries(form-tests PUBLIC core GTest::gtest_main)
set_target_properties(form-tests PROPERTIES UNITY_BUILD ON)

add_executable(kernel-tests field_test.cpp)
target_link_libraries(kernel-tests PRIVATE form-tests)

# The checking build: the same tests on a copy of the AVX2 form that asserts its bounds.
if(PKBENCH_X86_64)
  set(forms ${PROJECT_SOURCE_DIR}/batch/forms)
  add_executable(bounds-tests narrow_test.cpp ${forms}/avx2_curves.cpp ${forms}/avx2_rsa.cpp)
  target_compile_options(bounds-tests PRIVATE -Og -mavx2 -DPKBENCH_CHECK_BOUNDS)
  target_link_libraries(bounds-tests PRIVATE form-tests)
  set_target_properties(bounds-tests PROPERTIES UNITY_BUILD ON)
endif()

add_executable(constant-time constant_time.cpp)
target_link_libraries(constant-time PRIVATE core)

add_executable(count-instructions count_instructions.cpp)
target_link_libraries(count-instructions PRIVATE core)
