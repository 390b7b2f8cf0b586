# What minivm builds with where there is no root. scripts/build makes this environment in .cache/env.
name: minivm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=19
  - lld=19
  - llvmdev=19
  - cmake
  - ninja
  - openjdk=25
  - catch2=3
  - cli11=2
  - fmt=10
  - libboost-devel
  - libffi
  - librsvg
  - libunwind
  - libzip
  - lua=5.4
  - nlohmann_json
  - openssl
  - xbyak
  - nodejs  # whose npm fetches d3 in version 3
  - curl
  - jq
