find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft ${sources})
weft_compile_together(weft)
target_compile_options(weft PRIVATE -O1)
target_link_libraries(weft PRIVATE weft::studio CLI11::CLI11 ${CMAKE_DL_LIBS})

find_package(VTK REQUIRED QUIET COMPONENTS
             FiltersCore IOImage ImagingCore RenderingAnnotation RenderingFreeType RenderingOpenGL2)
file(GLOB drawing CONFIGURE_DEPENDS render/*.cpp)
add_executable(weft-render ${drawing})
weft_compile_together(weft-render)
target_link_libraries(weft-render PRIVATE weft::objects ${VTK_LIBRARIES})
vtk_module_autoinit(TARGETS weft-render MODULES ${VTK_LIBRARIES})
add_dependencies(weft weft-render weft-studio-worker)
set_target_properties(weft-render PROPERTIES INSTALL_RPATH "$ORIGIN/../../lib"
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/weft")
# From 9.4 on, VTK draws through EGL where there is no display.
set_source_files_properties(render.cpp PROPERTIES COMPILE_DEFINITIONS
                            "WEFT_DRAWING_NEEDS_X=$<VERSION_LESS:${VTK_VERSION},9.4>")

install(TARGETS weft DESTINATION bin)
install(TARGETS weft-render DESTINATION libexec/weft)
install(CODE "
  set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/bash-completion/completions\")
  file(MAKE_DIRECTORY \"\${folder}\")
  execute_process(COMMAND \"$<TARGET_FILE:weft>\" completion bash OUTPUT_FILE \"\${folder}/weft\"
                  COMMAND_ERROR_IS_FATAL ANY)")
