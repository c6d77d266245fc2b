# It starts before every sample, so it loads nothing but the C library.
add_executable(pkbench-stopwatch main.cpp activity.cpp)
target_include_directories(pkbench-stopwatch PRIVATE ..)
target_compile_options(pkbench-stopwatch PRIVATE -fno-exceptions)
set_target_properties(pkbench-stopwatch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_options(pkbench-stopwatch PRIVATE -Wl,--as-needed)
install(TARGETS pkbench-stopwatch DESTINATION .)
