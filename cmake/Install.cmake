# What `cmake --install` adds to the layers' own files, and the packages. The tree is a Java home: it has the JDK's
# class library and native libraries in their usual places, and minivm as bin/java.

# Installs the JDK's files that match the patterns. Distributions make some of them links, which would dangle.
function(minivm_install_from_jdk kind)
  list(TRANSFORM ARGN PREPEND "${MINIVM_JDK}/")
  file(GLOB_RECURSE names FOLLOW_SYMLINKS RELATIVE "${MINIVM_JDK}" ${ARGN})
  foreach(name IN LISTS names)
    file(REAL_PATH "${MINIVM_JDK}/${name}" source)
    if(EXISTS "${source}")
      cmake_path(GET name PARENT_PATH folder)
      if(NOT folder)
        set(folder .)
      endif()
      cmake_path(GET name FILENAME file_name)
      install(${kind} "${source}" DESTINATION "${folder}" RENAME "${file_name}")
    endif()
  endforeach()
endfunction()

# Not HotSpot, nor the libraries of what minivm leaves out: agents, debuggers, windows and sound.
set(jdk_libraries attach awt awt_headless extnet fontmanager freetype j2gss j2pcsc j2pkcs11 jaas java javajpeg jimage lcms
                  management management_agent management_ext mlib_image net nio prefs rmi sctp syslookup zip)
list(TRANSFORM jdk_libraries REPLACE ".+" "lib/lib\\0.so")
minivm_install_from_jdk(FILES ${jdk_libraries} lib/modules lib/ct.sym lib/jrt-fs.jar lib/tzdb.dat lib/psfont* conf/*
                        lib/security/blocked.certs lib/security/public_suffix_list.dat
                        include/jni.h include/jni_md.h legal/* NOTICE release)
minivm_install_from_jdk(PROGRAMS lib/jspawnhelper)

list(TRANSFORM MINIVM_TOOLS PREPEND "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/" OUTPUT_VARIABLE tool_links)
install(FILES ${tool_links} DESTINATION bin)

# Distributions link the trusted certificates to the system's, which has the builder's own among them and changes with
# time. A tree keeps the link, and FinishPackage.cmake gives a package the public ones.
if(IS_SYMLINK "${MINIVM_JDK}/lib/security/cacerts")
  file(REAL_PATH "${MINIVM_JDK}/lib/security/cacerts" system_store)
  file(CREATE_LINK "${system_store}" "${CMAKE_BINARY_DIR}/cacerts" SYMBOLIC)
  install(FILES "${CMAKE_BINARY_DIR}/cacerts" DESTINATION lib/security)
else()
  minivm_install_from_jdk(FILES lib/security/cacerts)
endif()

install(FILES LICENSE DESTINATION legal/minivm)
if(NOT EXISTS "${MINIVM_JDK}/legal/java.base/LICENSE")
  # Debian's JDK keeps it there.
  install(FILES /usr/share/doc/openjdk-25-jre-headless/copyright DESTINATION legal/java.base RENAME LICENSE OPTIONAL)
endif()
# Parts of these are inside our own files.
foreach(package IN ITEMS libcli11-dev libfmt-dev libjs-d3 liblua5.4-dev libxbyak-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION legal/${package} OPTIONAL)
endforeach()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/minivm)
install(DIRECTORY docs examples DESTINATION share/doc/minivm PATTERN solutions EXCLUDE)

# The tarball has its libraries in lib. Unlike a RUNPATH, an RPATH also finds the libraries that those need.
foreach(target IN ITEMS minivm minivm-lab minivm-jit)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON
                                               BUILD_WITH_INSTALL_RPATH ON)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine for garbage-collection research and coursework")
set(CPACK_PACKAGE_DESCRIPTION "It runs Java 25 programs on its own interpreter, compiler and concurrent generational
collector, whose policies can be scripted in Lua. The class library is included.")
set(CPACK_PACKAGE_CONTACT "The minivm project")
set(CPACK_PACKAGE_FILE_NAME "minivm-${PROJECT_VERSION}-linux-x86_64")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/FinishPackage.cmake")
set(CPACK_MINIVM_JDK "${MINIVM_JDK}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "librsvg2-bin, fontconfig, fonts-dejavu-core")
if(TARGET minivm-jit)
  # dpkg-shlibdeps misses this one at random: the RPATH can lead it to a link that belongs to the development package.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm19)
endif()
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
