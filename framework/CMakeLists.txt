weft_find_library(Zoltan HEADER zoltan.h NAMES trilinos_zoltan zoltan SUFFIXES trilinos)
weft_find_library(Gmp HEADER gmp.h NAMES gmp)

weft_layer(framework)
target_link_libraries(weft_framework PUBLIC MPI::MPI_CXX fmt::fmt PRIVATE Zoltan Gmp ${CMAKE_DL_LIBS})
target_compile_definitions(weft_framework PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
