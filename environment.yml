# All that scripts/run and scripts/test need, from conda-forge. See docs/install.md.
name: arcsolve
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - gxx>=16
  - cmake>=4.4
  - nodejs>=26
  - ninja
  - cli11
  - giflib
  - libabseil
  - libboost-devel
  - nlohmann_json
  - simdjson
  - tomlplusplus
  - xxhash
  - zlib
  - zstd
  - doctest
  - python
  - numpy
  - pybind11
  - pytest
variables:
  ARCSOLVE_CONDA: "1" # take these packages, not the system's
