find_package(Threads REQUIRED)
# conda-forge has the header with a CMake package, and Debian a library that pkg-config knows.
find_package(httplib QUIET)
if(NOT httplib_FOUND)
  pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::Httplib)
endif()

weft_layer(studio "${CMAKE_CURRENT_SOURCE_DIR}/worker.cpp")
target_link_libraries(weft_studio PUBLIC weft::analysis PRIVATE httplib::httplib Threads::Threads)
target_compile_options(weft_studio PRIVATE -O1)

add_executable(weft-studio-worker worker.cpp)
target_link_libraries(weft-studio-worker PRIVATE weft::studio)
set_target_properties(weft-studio-worker PROPERTIES INSTALL_RPATH "$ORIGIN/../../lib"
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/weft")
install(TARGETS weft-studio-worker DESTINATION libexec/weft)

# The page is the only part of weft that needs Node.js.
find_program(WEFT_NPM npm)
if(NOT WEFT_NPM AND WEFT_STUDIO_PAGE STREQUAL "AUTO" OR NOT WEFT_STUDIO_PAGE)
  message(STATUS "The studio's page is not built")
  return()
elseif(NOT WEFT_NPM)
  message(FATAL_ERROR "The studio's page needs Node.js and npm. "
                      "Install them, or do without it: -DWEFT_STUDIO_PAGE=OFF")
endif()

set(page "${PROJECT_BINARY_DIR}/share/weft/studio")
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT "${page}/studio.js"
  COMMAND "${CMAKE_COMMAND}" "-DNPM=${WEFT_NPM}" -P cmake/NodeModules.cmake
  COMMAND "${WEFT_NPM}" exec --no -- vite build studio/page --logLevel warn --emptyOutDir
          --outDir "${page}"
  DEPENDS ${page_sources} "${PROJECT_SOURCE_DIR}/package-lock.json"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "Building the studio's page" VERBATIM)
add_custom_target(weft_studio_page DEPENDS "${page}/studio.js")
add_dependencies(weft-studio-worker weft_studio_page)
install(DIRECTORY "${page}" DESTINATION share/weft)
