# Heap dumps, the tools that attach, `minivm-lab heap` and allocation profiles. The pages are among those of tests/lab/page.
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
set(jar "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm.jar")
file(GLOB sources CONFIGURE_DEPENDS programs/*.java)
add_custom_command(
  OUTPUT classes.stamp
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
  COMMAND "${MINIVM_JDK}/bin/javac" -Xlint:all -Werror -cp "${jar}" -d "${classes}" ${sources}
  COMMAND "${CMAKE_COMMAND}" -E touch classes.stamp
  DEPENDS ${sources} minivm_jar "${jar}"
  COMMENT "Compiling tests/heap"
  VERBATIM)
add_custom_target(heap_tests ALL DEPENDS classes.stamp)

# The last is among the apps because it needs Debian's Java programs.
foreach(test heap/dumps heap/files heap/attach heap/leaks heap/profile apps/outside_reader)
  cmake_path(GET test FILENAME script)
  add_test(NAME ${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "${CMAKE_BINARY_DIR}")
  set_tests_properties(${test} PROPERTIES TIMEOUT 600 ENVIRONMENT "MINIVM_JDK=${MINIVM_JDK}")
endforeach()
