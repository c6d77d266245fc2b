find_package(GTest CONFIG REQUIRED)

add_executable(unit-tests unit/curve_test.cpp unit/field_test.cpp unit/harness_test.cpp unit/implementations.cpp
  unit/scalar_test.cpp unit/schemes_test.cpp)
target_link_libraries(unit-tests PRIVATE core GTest::gtest_main)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD ON)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

# ThreadSanitizer mixes neither with AddressSanitizer nor with libgomp, which gives it false alarms. So the code whose
# threads talk to each other is compiled again, without OpenMP.
set(threaded curve/curve.cpp curve/group.cpp field/gmp_field.cpp field/program.cpp parallel/new_threads_team.cpp
  parallel/placement.cpp parallel/waiting_team.cpp scalar/ladder.cpp scalar/methods.cpp scalar/pipeline.cpp
  scalar/recoding.cpp support/integers.cpp curve/named_curves.cpp)
list(TRANSFORM threaded PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(thread-tests unit/thread_test.cpp ${threaded})
target_include_directories(thread-tests PRIVATE ${PROJECT_SOURCE_DIR} ${GMP_INCLUDE_DIR})
target_compile_options(thread-tests PRIVATE -fsanitize=thread)
target_link_options(thread-tests PRIVATE -fsanitize=thread)
target_link_libraries(thread-tests PRIVATE ${GMP_LIBRARY} GTest::gtest_main)
set_target_properties(thread-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_test(NAME threads COMMAND thread-tests --gtest_brief=1)
