find_package(benchmark REQUIRED)

weft_layer(analysis)
target_link_libraries(weft_analysis PUBLIC weft::solvers weft::collision weft::io
                      PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json)

# Debian's Matplotlib belongs to the system's Python, which need not be the first on the PATH.
find_program(WEFT_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin)
set_source_files_properties(resources.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_PYTHON="${WEFT_PYTHON}")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/weft")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/share/weft/configs" SYMBOLIC)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/python" "${PROJECT_BINARY_DIR}/share/weft/python" SYMBOLIC)
