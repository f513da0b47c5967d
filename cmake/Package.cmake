# The Debian package, which cpack makes. Shared libraries find their own way into its dependencies.
if(NOT TARGET weft_studio_page)
  return()  # A package must be whole.
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The weft authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Simulates cloth, clothes and hair over MPI ranks, with a command and a Python package.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, python3-matplotlib, xvfb, xauth, libgl1-mesa-dri")
if(WEFT_PYTHON_PACKAGE)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", python${WEFT_PYTHON_VERSION}, python3-numpy")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libopenblas0-serial")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, cmake, libopenmpi-dev, libfmt-dev")
include(CPack)
