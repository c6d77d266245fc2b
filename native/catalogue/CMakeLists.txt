add_to_core(catalogue algorithms.cpp axes.cpp catalogue.cpp)
