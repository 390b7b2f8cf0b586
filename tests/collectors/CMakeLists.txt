# The stop-the-world collectors on real programs, and loading one from a file.
set(classes "${CMAKE_BINARY_DIR}/tests/java")

function(minivm_collector_test name script)
  add_test(NAME collectors/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" $<TARGET_FILE:minivm> ${ARGN})
  set_tests_properties(collectors/${name} PROPERTIES
    TIMEOUT 900 ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;MINIVM_JDK=${MINIVM_JDK}")
endfunction()

file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/collectors/*.cpp")
foreach(collector IN ITEMS semispace mark-sweep mark-compact generational immix ${examples})
  cmake_path(GET collector STEM name)
  minivm_collector_test(programs/${name} programs "${classes}" "${collector}")
endforeach()
minivm_collector_test(mistakes mistakes "${classes}/collectors")
minivm_collector_test(command_lines command_lines "${classes}/collectors")
minivm_collector_test(tutorial tutorial)

# So that the compiler's warnings and clang-tidy reach the examples too.
add_library(example_collectors OBJECT ${examples})
target_include_directories(example_collectors PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(example_collectors PRIVATE -O0)
