find_package(VTK REQUIRED QUIET COMPONENTS IOCore)
include("${PROJECT_SOURCE_DIR}/cmake/TinyGltf.cmake")

weft_layer(objects)
target_link_libraries(weft_objects PUBLIC weft::framework weft::io PRIVATE Eigen3::Eigen TinyGltf VTK::IOCore)
# It has the implementation of tinygltf, whose header must not be included again after that.
set_source_files_properties(bodies/files/gltf_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC 12 raises these falsely inside the AVX-512 intrinsics that Eigen calls.
set_source_files_properties(bodies/rigs/start_pose.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-array-bounds>")
