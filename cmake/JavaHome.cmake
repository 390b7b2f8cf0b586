# Makes the build folder a Java home, of links: to the JDK's class library, and to minivm as bin/java. A program that
# starts bin/java from java.home then gets minivm.

# runtime/launcher/tools.cpp knows these names.
set(MINIVM_TOOLS java jar jarsigner javac javadoc javap jdeps keytool)
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
foreach(tool IN LISTS MINIVM_TOOLS)
  file(CREATE_LINK minivm "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${tool}" SYMBOLIC)
endforeach()

# Links to another JDK, from an earlier configuration, must not stay.
file(GLOB earlier_files "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/*")
foreach(file IN LISTS earlier_files)
  if(IS_SYMLINK "${file}")
    file(REMOVE "${file}")
  endif()
endforeach()

file(GLOB jdk_files RELATIVE "${MINIVM_JDK}" "${MINIVM_JDK}/lib/*")
list(FILTER jdk_files EXCLUDE REGEX "^lib/(server|client|zero|jvm.*\\.cfg.*)$")
foreach(name IN LISTS jdk_files ITEMS conf include release)
  file(CREATE_LINK "${MINIVM_JDK}/${name}" "${CMAKE_BINARY_DIR}/${name}" SYMBOLIC)
endforeach()
