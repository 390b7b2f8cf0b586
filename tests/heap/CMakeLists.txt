# Heap dumps, the tools that attach, `minivm-lab heap` and `watch`, and allocation profiles. Some pages are among those of tests/lab/page.
file(GLOB sources CONFIGURE_DEPENDS programs/*.java)
minivm_compile_classes(${sources})
add_custom_target(heap_tests ALL DEPENDS classes.stamp)

# The last is among the apps because it needs Debian's Java programs.
foreach(test heap/dumps heap/files heap/attach heap/leaks heap/profile heap/watch apps/outside_reader)
  cmake_path(GET test FILENAME script)
  add_test(NAME ${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "${CMAKE_BINARY_DIR}")
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 ENVIRONMENT "MINIVM_JDK=${MINIVM_JDK}")
endforeach()
