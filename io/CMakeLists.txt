find_package(tomlplusplus REQUIRED)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)

weft_layer(io)
target_link_libraries(weft_io PUBLIC weft::framework
                      PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json HDF5::HDF5)
