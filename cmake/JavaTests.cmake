# minivm_java_tests(FOLDER) compiles the Java sources under FOLDER, and makes tests of each Name.java that has a
# Name.expected: one on stock java, and one on minivm for each mode. tests/run_java_test says what a test may declare.
#
# A file FOLDER/modes lists the modes, one line of flags each; the word "default" stands for no flags.
# -Xcomp alone spends most of a short test on compiling the class library, which scripts/torture covers.
set(MINIVM_DEFAULT_MODES "default" "-Xint" "-Xcomp -XX:CompileThreshold=2000" "-XX:+StressGC -XX:+VerifyHeap")

add_custom_target(java_tests ALL)

function(minivm_add_java_test name source classes)
  add_test(NAME "${name}" COMMAND "${PROJECT_SOURCE_DIR}/tests/run_java_test" "${source}" "${classes}" ${ARGN})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600)
endfunction()

# Compiles the sources against minivm.jar, into `classes` in the current build folder. Depend on classes.stamp.
function(minivm_compile_classes)
  set(jar "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm.jar")
  add_custom_command(
    OUTPUT classes.stamp
    COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
    COMMAND "${MINIVM_JDK}/bin/javac" -Xlint:all -Werror -cp "${jar}" -d classes ${ARGN}
    COMMAND "${CMAKE_COMMAND}" -E touch classes.stamp
    DEPENDS ${ARGN} minivm_jar "${jar}"
    COMMENT "Compiling the Java in ${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
endfunction()

function(minivm_java_tests folder)
  cmake_path(GET folder FILENAME suite)
  set(classes "${CMAKE_CURRENT_BINARY_DIR}/java/${suite}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.java")
  if(NOT sources)
    return()
  endif()

  set(class_path "${classes}")
  if(TARGET minivm_jar)
    set(jar "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm.jar")
    set(jar_dependencies minivm_jar "${jar}")
    string(APPEND class_path ":${jar}")
  endif()
  # The hidden option lets tests use sun.misc.Unsafe, whose warning no annotation silences.
  add_custom_command(
    OUTPUT "${classes}.stamp"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${classes}"
    COMMAND "${MINIVM_JDK}/bin/javac" -Xlint:all -Werror -XDignore.symbol.file -cp "${class_path}" -d "${classes}" ${sources}
    COMMAND "${CMAKE_COMMAND}" -E touch "${classes}.stamp"
    DEPENDS ${sources} ${jar_dependencies}
    COMMENT "Compiling the Java tests in ${suite}"
    VERBATIM)
  add_custom_target(java_tests_${suite} DEPENDS "${classes}.stamp")
  add_dependencies(java_tests java_tests_${suite})

  set(modes ${MINIVM_DEFAULT_MODES})
  file(GLOB modes_file CONFIGURE_DEPENDS "${folder}/modes")
  if(modes_file)
    file(STRINGS "${modes_file}" modes)
    list(TRANSFORM modes REPLACE "^ *$" "default")
    list(REMOVE_DUPLICATES modes)
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modes_file} ${sources})

  file(GLOB expectations CONFIGURE_DEPENDS "${folder}/*.expected")
  foreach(expected IN LISTS expectations)
    cmake_path(GET expected STEM program)
    set(source "${folder}/${program}.java")
    file(STRINGS "${source}" minivm_only REGEX "^// minivm only:")
    if(NOT minivm_only)
      minivm_add_java_test("java/${suite}/${program}/stock" "${source}" "${class_path}" "${MINIVM_JDK}/bin/java")
    endif()
    if(NOT TARGET minivm)
      continue()
    endif()
    foreach(mode IN LISTS modes)
      separate_arguments(flags UNIX_COMMAND "${mode}")
      list(REMOVE_ITEM flags default)
      string(REGEX REPLACE "-XX:| " "" label "${mode}")
      minivm_add_java_test("java/${suite}/${program}/${label}" "${source}" "${class_path}" $<TARGET_FILE:minivm> ${flags})
    endforeach()
  endforeach()
endfunction()
