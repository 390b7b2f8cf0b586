add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/moved_tree" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${MINIVM_JDK}")
set_tests_properties(install PROPERTIES TIMEOUT 600)
