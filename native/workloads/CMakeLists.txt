target_sources(core PRIVATE elgamal.cpp multiply.cpp rsa.cpp seeded_points.cpp single_operation.cpp workload.cpp)
