untimed_sources(algorithms.cpp axes.cpp catalogue.cpp implementations.cpp)
