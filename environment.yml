# Everything that weft builds and tests with, for a machine on which you are not root.
# ./bootstrap makes this environment by itself; or use: conda env create -f environment.yml
# conda-forge has no tinygltf, so CMake takes the system's header or downloads it.
name: weft
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - ccache
  - openmpi
  - petsc=*=*real*
  - zoltan
  - hdf5=*=mpi_openmpi*
  - vtk>=9.4
  - mesalib
  - libopenblas
  - eigen
  - tomlplusplus
  - cli11
  - nlohmann_json
  - fmt
  - gmp
  - benchmark
  - libpng
  - libzip
  - zlib
  - cpp-httplib
  - nodejs
  - python>=3.11
  - pybind11
  - numpy
  - h5py
  - matplotlib-base
  - pip
  # for the tests
  - gtest
  - gmock
  - pytest
  - pytest-xdist
  - scipy
  - mpi4py
  - ffmpeg
