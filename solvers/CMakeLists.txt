weft_layer(solvers)
target_link_libraries(weft_solvers PUBLIC weft::framework PRIVATE weft::objects Eigen3::Eigen PkgConfig::PETSc)
# GCC 12 raises it falsely inside the AVX-512 intrinsics that Eigen calls.
set_source_files_properties(skins/pose_space.cpp integrators/body_system.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
