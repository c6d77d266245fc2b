add_to_core(harness digest.cpp harness.cpp machine.cpp)
