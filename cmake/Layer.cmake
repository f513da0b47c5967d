# weft_layer(<name> [<source>...]): the library weft_<name>, from every source under the current
# folder but those listed.
# Layers are shared and always loaded, because plugins register themselves and nothing names them.
function(weft_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(ARGN)
    list(REMOVE_ITEM sources ${ARGN})
  endif()
  add_library(weft_${name} SHARED ${sources})
  add_library(weft::${name} ALIAS weft_${name})
  target_include_directories(weft_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_include_directories(weft_${name} INTERFACE "$<INSTALL_INTERFACE:include/weft>")
  target_link_options(weft_${name} INTERFACE "LINKER:--no-as-needed")
  set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name})
  if(WEFT_SANITIZE AND name MATCHES "io|analysis")
    target_compile_options(weft_${name} PRIVATE -fsanitize=fuzzer-no-link)
  endif()

  install(TARGETS weft_${name} EXPORT weft DESTINATION lib)
  install(DIRECTORY ./ DESTINATION include/weft/${name} FILES_MATCHING PATTERN "*.hpp"
          PATTERN python EXCLUDE PATTERN paraview EXCLUDE)
endfunction()
