add_to_core(base curve.cpp)
add_to_core(methods group.cpp)
add_to_core(catalogue named_curves.cpp)
