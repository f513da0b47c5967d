weft_layer(solvers)
target_link_libraries(weft_solvers PUBLIC weft::framework PRIVATE weft::objects Eigen3::Eigen PkgConfig::PETSc)
