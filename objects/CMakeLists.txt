find_package(VTK REQUIRED QUIET COMPONENTS IOCore)
include("${PROJECT_SOURCE_DIR}/cmake/TinyGltf.cmake")

weft_layer(objects)
target_link_libraries(weft_objects PUBLIC weft::framework weft::io PRIVATE Eigen3::Eigen TinyGltf VTK::IOCore)
# It has the implementation of tinygltf, whose header must not be included again after that.
set_source_files_properties(bodies/files/gltf_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
