find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft ${sources})
target_link_libraries(weft PRIVATE weft::analysis weft::solvers weft::collision weft::io CLI11::CLI11
  ${CMAKE_DL_LIBS})

find_package(VTK REQUIRED QUIET COMPONENTS
             FiltersCore IOImage ImagingCore RenderingAnnotation RenderingFreeType RenderingOpenGL2)
file(GLOB drawing CONFIGURE_DEPENDS render/*.cpp)
add_executable(weft-render ${drawing})
target_link_libraries(weft-render PRIVATE weft::io ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS weft-render MODULES ${VTK_LIBRARIES})
add_dependencies(weft weft-render)
