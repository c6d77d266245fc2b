add_to_core(base curve.cpp)
add_to_core(methods group.cpp)
target_sources(core PRIVATE fixed_width_group.cpp)
target_sources(untimed PRIVATE named_curves.cpp)
