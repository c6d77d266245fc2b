target_sources(core PRIVATE hash.cpp integers.cpp seeded.cpp)
