target_sources(core PRIVATE digest.cpp harness.cpp machine.cpp)
