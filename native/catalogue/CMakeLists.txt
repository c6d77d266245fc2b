target_sources(untimed PRIVATE axes.cpp catalogue.cpp implementation.cpp)
