pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET GLOBAL PETSc)

weft_layer(solvers)
target_link_libraries(weft_solvers PUBLIC weft::framework PRIVATE PkgConfig::PETSc Eigen3::Eigen)
