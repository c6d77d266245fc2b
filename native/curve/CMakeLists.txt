target_sources(core PRIVATE curve.cpp group.cpp)
untimed_sources(named_curves.cpp)
