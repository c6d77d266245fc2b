# Declarations are never timed, and go with the catalogue.
file(GLOB declarations CONFIGURE_DEPENDS benchmark.cpp */declaration.cpp)
file(GLOB timed CONFIGURE_DEPENDS */*.cpp)
list(REMOVE_ITEM timed ${declarations})
target_sources(untimed PRIVATE ${declarations})
add_to_core(algorithms ${timed})
