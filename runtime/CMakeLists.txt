find_library(FFI_LIBRARY ffi REQUIRED)
find_library(UNWIND_LIBRARY unwind REQUIRED)

# libunwind can unwind for C++ exceptions too, and takes 16 times as long. Naming libgcc first keeps it from that.
minivm_layer(runtime USES minivm_vm "${FFI_LIBRARY}" gcc_s "${UNWIND_LIBRARY}")
target_include_directories(minivm_runtime_objects SYSTEM PUBLIC "${MINIVM_JDK}/include" "${MINIVM_JDK}/include/linux")
set_source_files_properties(settings.cpp PROPERTIES
  COMPILE_DEFINITIONS "MINIVM_JDK=\"${MINIVM_JDK}\";MINIVM_VERSION=\"${PROJECT_VERSION}\"")

# The JDK's libraries ask for libjvm.so, and get the executable, which has that soname. It exports every symbol: the
# compiler's library resolves against it too.
add_executable(minivm)
target_link_libraries(minivm PRIVATE minivm_runtime)
target_link_options(minivm PRIVATE -rdynamic LINKER:-soname,libjvm.so
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/jni/exports.map")
install(TARGETS minivm)

# The jar is for Java 17 and later, and holds its POM where `mvn install:install-file` looks for one.
set(jar "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm.jar")
set(sources_jar "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm-sources.jar")
set(pom "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm.pom")
configure_file(pom.xml.in "${pom}" @ONLY)
file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS java/*.java)
add_custom_command(
  OUTPUT "${jar}" "${sources_jar}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
  COMMAND "${CMAKE_COMMAND}" -E copy "${pom}" classes/META-INF/maven/minivm/minivm/pom.xml
  COMMAND "${MINIVM_JDK}/bin/javac" --release 17 -Xlint:all -Werror -d classes ${java_sources}
  COMMAND "${MINIVM_JDK}/bin/jar" --create --file "${jar}" -C classes .
  COMMAND "${MINIVM_JDK}/bin/jar" --create --file "${sources_jar}" -C "${CMAKE_CURRENT_SOURCE_DIR}/java" .
  DEPENDS ${java_sources} "${pom}"
  COMMENT "Building minivm.jar"
  VERBATIM)
add_custom_target(minivm_jar ALL DEPENDS "${jar}")
install(FILES "${jar}" "${sources_jar}" "${pom}" DESTINATION lib)
