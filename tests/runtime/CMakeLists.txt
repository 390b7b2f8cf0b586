# These programs need more than a class path: a native library, or a command line of their own.
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
minivm_compile_classes(${sources})

foreach(source IN ITEMS jni/native_calls.cpp diagnostics/crashes.cpp process/process_natives.cpp)
  cmake_path(GET source STEM library)
  add_library(${library} MODULE ${source})
  target_include_directories(${library} SYSTEM PRIVATE "${MINIVM_JDK}/include" "${MINIVM_JDK}/include/linux")
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  # Stock java has no sanitizer's run-time library.
  target_compile_options(${library} PRIVATE -fno-sanitize=all)
endforeach()
add_custom_target(runtime_tests ALL DEPENDS classes.stamp native_calls crashes process_natives)

function(add_jni_test label)
  minivm_add_java_test("jni/${label}" "${CMAKE_CURRENT_SOURCE_DIR}/jni/NativeCalls.java" "${classes}" ${ARGN}
                       "-Djava.library.path=${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
add_jni_test(stock "${MINIVM_JDK}/bin/java")
add_jni_test(default $<TARGET_FILE:minivm>)
add_jni_test(-Xcomp $<TARGET_FILE:minivm> -Xcomp)
add_jni_test(+StressGC+VerifyHeap $<TARGET_FILE:minivm> -XX:+StressGC -XX:+VerifyHeap)

set(launcher "${CMAKE_CURRENT_SOURCE_DIR}/launcher")
add_test(NAME launcher/like_java/stock COMMAND "${launcher}/like_java" "${MINIVM_JDK}/bin/java" "${classes}" "${MINIVM_JDK}")
add_test(NAME launcher/like_java COMMAND "${launcher}/like_java" $<TARGET_FILE:minivm> "${classes}" "${MINIVM_JDK}")
add_test(NAME launcher/refusals COMMAND "${launcher}/refusals" $<TARGET_FILE:minivm> "${classes}" "${MINIVM_JDK}")
set_tests_properties(launcher/like_java/stock launcher/like_java launcher/refusals PROPERTIES TIMEOUT 600)

add_test(NAME launcher/hotspot_flags COMMAND "${launcher}/hotspot_flags" $<TARGET_FILE:minivm> "${classes}" "${MINIVM_JDK}")

set(process "${CMAKE_CURRENT_SOURCE_DIR}/process/like_java")
add_test(NAME process/stock COMMAND "${process}" "${MINIVM_JDK}/bin/java" "${classes}" "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME process COMMAND "${process}" $<TARGET_FILE:minivm> "${classes}" "${CMAKE_CURRENT_BINARY_DIR}")

set(diagnostics "${CMAKE_CURRENT_SOURCE_DIR}/diagnostics")
add_test(NAME diagnostics/reports COMMAND "${diagnostics}/reports" $<TARGET_FILE:minivm> "${classes}" "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME diagnostics/system_refusals COMMAND "${diagnostics}/system_refusals" $<TARGET_FILE:minivm> "${classes}")
