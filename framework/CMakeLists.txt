weft_find_library(Zoltan HEADER zoltan.h NAMES trilinos_zoltan zoltan SUFFIXES trilinos)
weft_find_library(Gmp HEADER gmp.h NAMES gmp)

weft_layer(framework)
target_link_libraries(weft_framework PUBLIC MPI::MPI_CXX fmt::fmt PRIVATE Zoltan Gmp ${CMAKE_DL_LIBS})
target_compile_definitions(weft_framework PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
# Vectors of lanes are passed in other registers on other processors, so plugins must match.
target_compile_features(weft_framework INTERFACE "$<INSTALL_INTERFACE:cxx_std_20>")
target_compile_options(weft_framework INTERFACE
                       "$<INSTALL_INTERFACE:-Wno-psabi;${WEFT_PROCESSOR_OPTIONS}>")
