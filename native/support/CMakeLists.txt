add_to_core(base hash.cpp integers.cpp seeded.cpp)
