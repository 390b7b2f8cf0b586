# The verifier beside stock java's, with the programs of tests/java/verifier.
function(add_verifier_test name)
  add_test(NAME verifier/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/like_java" $<TARGET_FILE:minivm>
           "${MINIVM_JDK}/bin/java" "${PROJECT_BINARY_DIR}/tests/java/verifier" ${ARGN})
  set_tests_properties(verifier/${name} PROPERTIES TIMEOUT 600)
endfunction()

add_verifier_test(mutants Mutants 1 3000)
add_verifier_test(jdk -Xverify:all LinkAll java.base jdk.compiler)
add_verifier_test(jar LinkAll "${MINIVM_JDK}/lib/jrt-fs.jar")
add_verifier_test(off -Xverify:none Unverified)
