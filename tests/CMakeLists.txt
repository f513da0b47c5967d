find_package(GTest REQUIRED)

# A file named *_mpi_test.cpp runs on several rank counts; any other *_test.cpp runs on one.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
file(GLOB_RECURSE serial CONFIGURE_DEPENDS *_test.cpp)
file(GLOB_RECURSE parallel CONFIGURE_DEPENDS *_mpi_test.cpp)
list(FILTER serial EXCLUDE REGEX "_mpi_test\\.cpp$")

add_library(weft_test_support OBJECT ${support})
target_link_libraries(weft_test_support PUBLIC
  weft::analysis GTest::gtest GTest::gmock)
target_compile_options(weft_test_support PUBLIC -O1)

add_executable(weft_tests ${serial})
add_executable(weft_mpi_tests ${parallel})
weft_compile_together(weft_test_support weft_tests weft_mpi_tests)
target_link_libraries(weft_tests PRIVATE weft_test_support)
target_link_libraries(weft_mpi_tests PRIVATE weft_test_support)

add_library(weft_fuzz_support OBJECT fuzz/mutate.cpp fuzz/parsers.cpp fuzz/samples.cpp)
target_link_libraries(weft_fuzz_support PUBLIC weft::analysis Zip)
target_compile_options(weft_fuzz_support PUBLIC -O1)
target_compile_definitions(weft_fuzz_support PUBLIC WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft_tests PRIVATE weft_fuzz_support)
# Any build compiles the fuzzer, but only Clang can link it.
add_library(weft_fuzzer_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(weft_fuzzer_entry PUBLIC weft_fuzz_support)
if(WEFT_SANITIZE)
  add_executable(weft_fuzzer support/scenes.cpp)
  target_link_libraries(weft_fuzzer PRIVATE weft_fuzzer_entry weft_fuzz_support)
  # With -fsanitize=fuzzer, the C++ library would be loaded ahead of the sanitizer's.
  target_link_libraries(weft_fuzzer PRIVATE
                        "${runtime_folder}/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a")
  target_link_options(weft_fuzzer PRIVATE -rdynamic)
endif()

add_library(weft_faults MODULE faults/faults.cpp)
target_link_libraries(weft_faults PRIVATE ${CMAKE_DL_LIBS})

add_library(weft_nfs MODULE faults/nfs.cpp)
target_compile_options(weft_nfs PRIVATE -U_FORTIFY_SOURCE)  # which would define open itself
target_link_libraries(weft_nfs PRIVATE ${CMAKE_DL_LIBS})

add_library(weft_bad_plugins MODULE faults/bad_plugins.cpp)
target_link_libraries(weft_bad_plugins PRIVATE weft::framework)

set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none)

set(patience 300)
if(WEFT_SANITIZE)
  set(patience 3000)
endif()
add_test(NAME serial COMMAND weft_tests)
set_tests_properties(serial PROPERTIES TIMEOUT ${patience})
foreach(ranks 1 2 3 4 7)
  add_test(NAME ranks_${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:weft_mpi_tests>)
  set_tests_properties(ranks_${ranks} PROPERTIES
                       TIMEOUT ${patience} PROCESSORS ${ranks} ENVIRONMENT "${mpi_environment}")
endforeach()
set_tests_properties(ranks_4 ranks_7 PROPERTIES LABELS longer)
