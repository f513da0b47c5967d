# find_package(weft) gives weft::framework, weft::solvers and weft::collision, which is all that a
# plugin needs. With COMPONENTS io or analysis, it also finds what those two need.
include(CMakeFindDependencyMacro)
set(MPI_CXX_SKIP_MPICXX ON)
find_dependency(MPI COMPONENTS CXX)
find_dependency(fmt)
if("io" IN_LIST weft_FIND_COMPONENTS OR "analysis" IN_LIST weft_FIND_COMPONENTS)
  enable_language(C)
  set(HDF5_PREFER_PARALLEL ON)
  find_dependency(HDF5 COMPONENTS C)
  find_dependency(nlohmann_json)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake")
