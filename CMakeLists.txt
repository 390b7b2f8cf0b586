cmake_minimum_required(VERSION 3.25)
project(minivm VERSION 0.2.0 LANGUAGES C CXX ASM)

option(MINIVM_JIT "Build the LLVM compiler" ON)
option(MINIVM_UNITE_FOLDERS "Compile each folder as one unit" ON)
option(MINIVM_TESTS "Build the tests" ON)
option(MINIVM_FUZZ "Link the targets of tests/fuzz with libFuzzer" OFF)

# The tree is a Java home, which cannot share /usr/local with other programs.
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/minivm CACHE PATH "Where cmake --install puts the tree" FORCE)
endif()

include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)
include(cmake/Jdk.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(support)
add_subdirectory(classfile)
add_subdirectory(gc/director)
add_subdirectory(gc)
add_subdirectory(vm)
add_subdirectory(runtime)
if(MINIVM_JIT)
  add_subdirectory(jit)
endif()
add_subdirectory(lab)
add_subdirectory(suite)

minivm_product_target()
include(cmake/JavaHome.cmake)
include(cmake/Install.cmake)

if(MINIVM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
