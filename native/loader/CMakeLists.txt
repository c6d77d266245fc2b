add_to_core(harness plugin.cpp registry.cpp)
target_link_libraries(core PRIVATE ${CMAKE_DL_LIBS})
