target_sources(core PRIVATE portable.cpp)
