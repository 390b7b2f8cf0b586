# CPack runs this on the installed tree, just before it packs it.
set(tree "${CPACK_TEMPORARY_DIRECTORY}")

# The tree goes to /usr/lib/minivm. Only minivm's own commands reach /usr/bin, so that `java` stays what it was.
function(lay_out_for_debian)
  file(RENAME "${tree}/usr" "${tree}/minivm")
  file(MAKE_DIRECTORY "${tree}/usr/lib" "${tree}/usr/bin" "${tree}/usr/share/doc/minivm")
  file(RENAME "${tree}/minivm" "${tree}/usr/lib/minivm")
  foreach(command IN ITEMS minivm minivm-lab)
    file(CREATE_LINK ../lib/minivm/bin/${command} "${tree}/usr/bin/${command}" SYMBOLIC)
  endforeach()
  file(COPY_FILE "${tree}/usr/lib/minivm/legal/minivm/LICENSE" "${tree}/usr/share/doc/minivm/copyright")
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
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|jvm|java|net|nio)\\.so")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME needed_name)
    file(REAL_PATH "${library}" library)
    file(COPY_FILE "${library}" "${tree}/lib/${needed_name}")
    copy_licence_of("${library}")
  endforeach()
endfunction()

if(CPACK_GENERATOR STREQUAL "DEB")
  lay_out_for_debian()
else()
  bundle_libraries()
endif()
