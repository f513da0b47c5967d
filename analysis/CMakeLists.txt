find_package(benchmark REQUIRED)

weft_find_library(Gmpxx HEADER gmpxx.h NAMES gmpxx)
set(cgal_source "${CMAKE_CURRENT_SOURCE_DIR}/bench/cgal/overlaps.cpp")
weft_layer(analysis "${cgal_source}")
target_link_libraries(weft_analysis PUBLIC weft::solvers weft::collision weft::io
                      PRIVATE Eigen3::Eigen benchmark::benchmark Gmpxx Gmp)

find_path(CGAL_HEADERS CGAL/box_intersection_d.h)
if(CGAL_HEADERS)
  add_library(weft_cgal MODULE "${cgal_source}")
  target_include_directories(weft_cgal SYSTEM PRIVATE "${CGAL_HEADERS}")
  target_link_libraries(weft_cgal PRIVATE weft::framework)
endif()

# Debian's Matplotlib belongs to the system's Python, which need not be the first on the PATH.
find_program(WEFT_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin)
set_source_files_properties(resources.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_PYTHON="${WEFT_PYTHON}")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/weft")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/share/weft/configs" SYMBOLIC)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/python" "${PROJECT_BINARY_DIR}/share/weft/python" SYMBOLIC)
