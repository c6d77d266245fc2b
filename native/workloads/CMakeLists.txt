add_to_core(harness elgamal.cpp multiply.cpp rsa.cpp seeded_points.cpp single_operation.cpp workload.cpp)
