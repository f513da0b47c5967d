# weft_compile_together(<target>...): compiles the sources of each folder as one unit, since parsing
# and instantiating the same headers takes most of a build. So two files of a folder must not use one
# name in their unnamed namespaces. A plugin's file is compiled alone, and is free of that rule.
function(weft_compile_together)
  foreach(target ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEFT_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
      file(STRINGS "${source}" registrations REGEX "const Registration<")
      file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${source}")
      cmake_path(GET name PARENT_PATH folder)
      if(NOT registrations)
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
      endif()
    endforeach()
  endforeach()
endfunction()

# weft_quieten_eigen(<source>...): GCC 12 raises two warnings falsely inside the AVX-512 intrinsics
# that Eigen calls. So each source that includes Eigen is compiled alone, and without them.
function(weft_quieten_eigen)
  foreach(source ${ARGN})
    file(STRINGS "${source}" includes REGEX "^#include <Eigen/")
    if(includes)
      set_source_files_properties(
        "${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
        "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-array-bounds>")
    endif()
  endforeach()
endfunction()

# weft_layer(<name> [<source>...]): the library weft_<name>, from every source under the current
# folder but those listed.
# Layers are shared and always loaded, because plugins register themselves and nothing names them.
function(weft_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(ARGN)
    list(REMOVE_ITEM sources ${ARGN})
  endif()
  add_library(weft_${name} SHARED ${sources})
  weft_compile_together(weft_${name})
  weft_quieten_eigen(${sources})
  add_library(weft::${name} ALIAS weft_${name})
  target_include_directories(weft_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_include_directories(weft_${name} INTERFACE "$<INSTALL_INTERFACE:include/weft>")
  target_link_options(weft_${name} INTERFACE "LINKER:--no-as-needed")
  set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name})
  if(WEFT_SANITIZE AND name MATCHES "io|objects|analysis")
    target_compile_options(weft_${name} PRIVATE -fsanitize=fuzzer-no-link)
  endif()

  install(TARGETS weft_${name} EXPORT weft DESTINATION lib)
  install(DIRECTORY ./ DESTINATION include/weft/${name} FILES_MATCHING PATTERN "*.hpp"
          PATTERN python EXCLUDE PATTERN paraview EXCLUDE PATTERN page EXCLUDE)
endfunction()
