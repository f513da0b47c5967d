# Copy this folder to begin a response of your own. It builds against an installed weft:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX -DCMAKE_BUILD_TYPE=Release && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(log_barrier LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(weft REQUIRED)
endif()

add_library(log_barrier MODULE log_barrier.cpp)
target_link_libraries(log_barrier PRIVATE weft::collision)
