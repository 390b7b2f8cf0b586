# The suite `real`. Its jar is built only if the programs' jars are there, which scripts/install-suite sees to.
set(folder "${CMAKE_BINARY_DIR}/share/minivm/suites")
set(jar "${folder}/minivm-suite.jar")
configure_file(real.txt "${folder}/real.txt" COPYONLY)

file(READ real.txt lines)
string(REGEX MATCHALL "/usr/share/[^:\"]+\\.jar" needed "${lines}")
list(REMOVE_DUPLICATES needed)
list(SORT needed)
file(GLOB present CONFIGURE_DEPENDS ${needed})
add_custom_target(suite ALL)
if(NOT present STREQUAL needed)
  file(REMOVE "${jar}")
  return()
endif()

list(JOIN needed ":" class_path)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS minivm/*.java)
file(GLOB inputs CONFIGURE_DEPENDS inputs/*)
# The jars' manifests and class files name things that Debian leaves out, and its security updates deprecate methods.
add_custom_command(
  OUTPUT "${jar}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
  COMMAND "${MINIVM_JDK}/bin/javac" -Xlint:all,-path,-classfile,-deprecation -Werror -cp "${class_path}" -d classes ${sources}
  COMMAND "${MINIVM_JDK}/bin/jar" --create --file "${jar}" --date 2000-01-01T00:00:00Z -C classes .
          -C "${CMAKE_CURRENT_SOURCE_DIR}" inputs -C "${CMAKE_CURRENT_SOURCE_DIR}" packages.txt
  DEPENDS ${sources} ${inputs} packages.txt
  COMMENT "Building minivm-suite.jar"
  VERBATIM)
target_sources(suite PRIVATE "${jar}")
