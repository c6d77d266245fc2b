add_to_core(catalogue axes.cpp catalogue.cpp implementation.cpp)
