weft_layer(solvers)
target_link_libraries(weft_solvers PUBLIC weft::framework PRIVATE PkgConfig::PETSc)
