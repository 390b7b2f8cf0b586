# CPack runs this on the installed tree, just before it packs it.
set(tree "${CPACK_TEMPORARY_DIRECTORY}")

# Mozilla's roots, as the package ca-certificates has them. The builder's own store may trust an employer or a proxy.
function(trust_public_roots_only)
  set(store "${tree}/lib/security/cacerts")
  if(CPACK_GENERATOR STREQUAL "DEB")
    set(store "${tree}/usr/lib/security/cacerts")
  endif()
  file(GLOB roots /usr/share/ca-certificates/mozilla/*.crt)
  if(NOT roots)
    message(FATAL_ERROR "A package needs Mozilla's root certificates. Install the Debian package ca-certificates.")
  endif()
  file(REMOVE "${store}")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E cat ${roots}
                  COMMAND "${CPACK_MINIVM_JDK}/bin/java" "${CMAKE_CURRENT_LIST_DIR}/TrustStore.java" "${store}"
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(write_copyright legal file)
  file(READ "${legal}/minivm/LICENSE" own)
  file(WRITE "${file}" "minivm's own files:\n\n${own}\n"
       "The class library and its native libraries are OpenJDK's, unmodified: Copyright Oracle and/or its affiliates,\n"
       "and others. /usr/lib/minivm/release names their build, and https://github.com/openjdk/jdk25u has their source.\n"
       "They are under the GNU General Public License, version 2, with the Classpath Exception, as follows.\n"
       "The root certificates are Mozilla's, under /usr/share/common-licenses/MPL-2.0.\n"
       "/usr/lib/minivm/legal has the notices of all other parts.\n")
  foreach(name IN ITEMS LICENSE ADDITIONAL_LICENSE_INFO ASSEMBLY_EXCEPTION)
    if(EXISTS "${legal}/java.base/${name}")
      file(READ "${legal}/java.base/${name}" text)
      file(APPEND "${file}" "\n${text}")
    endif()
  endforeach()
endfunction()

# The tree goes to /usr/lib/minivm. Only minivm's own commands reach /usr/bin, so that `java` stays what it was.
function(lay_out_for_debian)
  file(RENAME "${tree}/usr" "${tree}/minivm")
  file(MAKE_DIRECTORY "${tree}/usr/lib" "${tree}/usr/bin" "${tree}/usr/share/doc/minivm")
  file(RENAME "${tree}/minivm" "${tree}/usr/lib/minivm")
  foreach(command IN ITEMS minivm minivm-lab)
    file(CREATE_LINK ../lib/minivm/bin/${command} "${tree}/usr/bin/${command}" SYMBOLIC)
  endforeach()
  write_copyright("${tree}/usr/lib/minivm/legal" "${tree}/usr/share/doc/minivm/copyright")
endfunction()

function(copy_licence_of library)
  # The package database may know the file by its path from before /lib was merged into /usr.
  cmake_path(GET library FILENAME file_name)
  execute_process(COMMAND dpkg-query --search "*/${file_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(NOT package)
    message(WARNING "No Debian package owns ${library}: add its licence to the tarball yourself")
    return()
  endif()
  file(MAKE_DIRECTORY "${tree}/legal/${package}")
  file(COPY_FILE "/usr/share/doc/${package}/copyright" "${tree}/legal/${package}/copyright")
endfunction()

# Every library that the programs need, except those of the C and C++ run times, which must match the system.
function(bundle_libraries)
  file(GLOB modules "${tree}/lib/*.so")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${tree}/bin/minivm" "${tree}/bin/minivm-lab" MODULES ${modules}
       RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|jvm|java|net|nio|awt)\\.so"
                           "^libfreetype\\.so$")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME needed_name)
    file(REAL_PATH "${library}" library)
    file(COPY_FILE "${library}" "${tree}/lib/${needed_name}")
    copy_licence_of("${library}")
  endforeach()
endfunction()

trust_public_roots_only()
if(CPACK_GENERATOR STREQUAL "DEB")
  lay_out_for_debian()
else()
  bundle_libraries()
endif()
