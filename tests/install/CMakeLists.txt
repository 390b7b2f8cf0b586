add_test(NAME install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/moved_tree" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" "${MINIVM_JDK}")
set_tests_properties(install PROPERTIES TIMEOUT 600)

add_test(NAME install/temurin COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/temurin" "${PROJECT_SOURCE_DIR}" "${MINIVM_JDK}")

if(EXISTS /etc/debian_version)
  add_test(NAME install/deb COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/deb_dependencies" "${CMAKE_CPACK_COMMAND}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(install/deb PROPERTIES TIMEOUT 600)
endif()
