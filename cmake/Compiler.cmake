set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# An installation finds its own libraries wherever it is moved, and others where they were linked.
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(WEFT_CCACHE ccache)
if(WEFT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base directory, checkouts at different paths share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${WEFT_CCACHE}")
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-psabi -fno-math-errno
                    -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 raises it falsely inside std::string
endif()
if(WEFT_WERROR)
  add_compile_options(-Werror)
endif()
if(WEFT_NATIVE)
  set(WEFT_PROCESSOR_OPTIONS -march=native -ffp-contract=fast)
  add_compile_options(${WEFT_PROCESSOR_OPTIONS})
endif()

if(WEFT_SANITIZE)
  # The runtime is a shared library, so that Python can load it ahead of the package.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -shared-libasan)
  add_compile_options(${sanitizers} -O1 -gline-tables-only -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}"
                          -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE runtime)
  cmake_path(GET runtime PARENT_PATH runtime_folder)
  add_link_options(${sanitizers} "LINKER:-rpath,${runtime_folder}")
endif()
