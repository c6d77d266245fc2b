add_to_core(catalogue implementations.cpp)
