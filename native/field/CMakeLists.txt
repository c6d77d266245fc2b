target_sources(core PRIVATE gmp_field.cpp multipliers.cpp program.cpp square_root.cpp)
