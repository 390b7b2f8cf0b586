# Programs that Debian packages, which scripts/test installs. Their drivers are compiled by a test, not by the build,
# which therefore needs none of them.
set(jars batik-all commons-io commons-logging fontbox2 fop pdfbox2 xml-apis-ext xmlgraphics-commons
    bsh clojure core.specs.alpha derby guava guava-testlib h2 jna js junit4
    serializer spec.alpha xalan2 xercesImpl)
list(TRANSFORM jars REPLACE ".+" "/usr/share/java/\\0.jar")
list(JOIN jars ":" jar_path)
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")

file(GLOB drivers CONFIGURE_DEPENDS *.java)
# The jars' manifests and class files name things that Debian leaves out.
add_test(NAME apps/compile COMMAND "${MINIVM_JDK}/bin/javac" -Xlint:all,-path,-classfile -Werror -cp "${jar_path}" -d "${classes}" ${drivers})
set_tests_properties(apps/compile PROPERTIES FIXTURES_SETUP apps)

foreach(driver IN LISTS drivers)
  cmake_path(GET driver STEM name)
  minivm_add_java_test("apps/${name}/stock" "${driver}" "${classes}:${jar_path}" "${MINIVM_JDK}/bin/java")
  minivm_add_java_test("apps/${name}" "${driver}" "${classes}:${jar_path}" $<TARGET_FILE:minivm>)
  set_tests_properties("apps/${name}/stock" "apps/${name}" PROPERTIES FIXTURES_REQUIRED apps)
endforeach()

add_test(NAME apps/javac COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/same_bytes" $<TARGET_FILE:minivm> "${MINIVM_JDK}" java/util/regex)
set_tests_properties(apps/javac PROPERTIES TIMEOUT 600)
