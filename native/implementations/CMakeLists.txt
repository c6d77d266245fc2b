target_sources(untimed PRIVATE implementations.cpp)
