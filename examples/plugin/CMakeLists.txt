add_library(spheres MODULE spheres.cpp)
target_link_libraries(spheres PRIVATE weft::framework)
