find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft ${sources})
target_link_libraries(weft PRIVATE weft::analysis weft::solvers weft::collision weft::io CLI11::CLI11
  ${CMAKE_DL_LIBS})

find_package(VTK REQUIRED QUIET COMPONENTS
             FiltersCore IOImage ImagingCore RenderingAnnotation RenderingFreeType RenderingOpenGL2)
add_executable(weft-render render/actors.cpp render/main.cpp render/view.cpp)
target_link_libraries(weft-render PRIVATE weft::io ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS weft-render MODULES ${VTK_LIBRARIES})
add_dependencies(weft weft-render)
