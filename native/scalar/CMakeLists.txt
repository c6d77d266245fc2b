add_to_core(methods ladder.cpp methods.cpp pipeline.cpp recoding.cpp)
