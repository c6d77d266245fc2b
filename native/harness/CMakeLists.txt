add_to_core(harness arrays.cpp digest.cpp harness.cpp latency.cpp machine.cpp turns.cpp)
