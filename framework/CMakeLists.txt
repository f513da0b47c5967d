weft_find_library(Zoltan HEADER zoltan.h NAMES trilinos_zoltan zoltan SUFFIXES trilinos)
weft_find_library(Gmp HEADER gmp.h NAMES gmp)

set(processor_check "${CMAKE_CURRENT_SOURCE_DIR}/core/processor_check.cpp")
add_library(weft_processor_check SHARED "${processor_check}")
target_link_options(weft_processor_check PRIVATE "LINKER:-z,initfirst")
if(WEFT_SANITIZE)
  # It starts before the sanitizers' runtime does.
  target_compile_options(weft_processor_check PRIVATE -fno-sanitize=all)
endif()
install(TARGETS weft_processor_check EXPORT weft DESTINATION lib)

weft_layer(framework "${processor_check}")
target_link_libraries(weft_framework PRIVATE weft_processor_check)
target_link_options(weft_framework PRIVATE "LINKER:--no-as-needed")
target_link_libraries(weft_framework PUBLIC MPI::MPI_CXX fmt::fmt PRIVATE Zoltan Gmp ${CMAKE_DL_LIBS})
target_compile_definitions(weft_framework PUBLIC WEFT_VERSION="${PROJECT_VERSION}")
# Vectors of lanes are passed in other registers on other processors, so plugins must match.
target_compile_features(weft_framework INTERFACE "$<INSTALL_INTERFACE:cxx_std_20>")
target_compile_options(weft_framework INTERFACE
                       "$<INSTALL_INTERFACE:-Wno-psabi;${WEFT_PROCESSOR_OPTIONS}>")
