cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Distributed, intersection-free cloth simulation")

option(WEFT_NATIVE "Tune for this machine's processor" ON)
option(WEFT_PYTHON_PACKAGE "Build the Python package" ON)
option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_SANITIZE "With Clang: check addresses and undefined behaviour, and build the fuzzer" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

add_subdirectory(framework)
add_subdirectory(solvers)
add_subdirectory(collision)
add_subdirectory(io)
add_subdirectory(analysis)
add_subdirectory(cli)
add_subdirectory(examples/plugin)
if(WEFT_PYTHON_PACKAGE)
  add_subdirectory(analysis/python)
endif()

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
include(cmake/Package.cmake)
