add_to_core(base hash.cpp integers.cpp random.cpp seeded.cpp)
