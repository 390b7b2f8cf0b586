# The tests of weak slots that need a native library, or a command line of their own.
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
file(GLOB sources CONFIGURE_DEPENDS *.java "${PROJECT_SOURCE_DIR}/examples/benchmarks/weak/*.java")
minivm_compile_classes(${sources})

add_library(weak_natives MODULE weak_natives.cpp)
target_include_directories(weak_natives SYSTEM PRIVATE "${MINIVM_JDK}/include" "${MINIVM_JDK}/include/linux")
set_target_properties(weak_natives PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_target(weak_tests ALL DEPENDS classes.stamp weak_natives)

add_test(NAME weak/command_lines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/command_lines" $<TARGET_FILE:minivm> "${classes}"
                                         "${CMAKE_CURRENT_BINARY_DIR}")
set_tests_properties(weak/command_lines PROPERTIES TIMEOUT 600 ENVIRONMENT "MINIVM_JDK=${MINIVM_JDK}")
