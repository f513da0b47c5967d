weft_layer(solvers)
target_link_libraries(weft_solvers PUBLIC weft::framework PRIVATE Eigen3::Eigen PkgConfig::PETSc)
