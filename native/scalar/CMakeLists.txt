target_sources(core PRIVATE ladder.cpp methods.cpp pipeline.cpp recoding.cpp)
