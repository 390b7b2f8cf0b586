# The initial cache of a build from conda-forge's packages, which scripts/build has put in .cache/env.
cmake_path(SET env NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.cache/env")
set(CMAKE_PREFIX_PATH "${env}" CACHE PATH "")
set(CMAKE_IGNORE_PREFIX_PATH "/usr;/usr/local;/" CACHE STRING "")
set(LLVM_CONFIG "${env}/bin/llvm-config" CACHE FILEPATH "")
set(Boost_USE_STATIC_LIBS OFF CACHE BOOL "")
# The compiler searches the environment's libraries by itself, so CMake would not tell the programs where they are.
foreach(kind IN ITEMS EXE MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS "\"-Wl,-rpath,${env}/lib\"" CACHE STRING "" FORCE)
endforeach()
