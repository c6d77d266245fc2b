add_to_core(base curve.cpp)
add_to_core(methods group.cpp)
target_sources(core PRIVATE fixed_width_group.cpp)
add_to_core(catalogue named_curves.cpp)
