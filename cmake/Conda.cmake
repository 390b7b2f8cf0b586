# The initial cache of a build from conda-forge's packages, which scripts/build has put in .cache/env.
cmake_path(SET env NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.cache/env")
set(CMAKE_PREFIX_PATH "${env}" CACHE PATH "")
set(CMAKE_IGNORE_PREFIX_PATH "/usr;/usr/local;/" CACHE STRING "")
set(LLVM_CONFIG "${env}/bin/llvm-config" CACHE FILEPATH "")
set(Boost_USE_STATIC_LIBS OFF CACHE BOOL "")
