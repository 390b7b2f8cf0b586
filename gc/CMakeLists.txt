minivm_layer(gc EXCLUDE "/gc/director/" USES minivm_director ${CMAKE_DL_LIBS})

# -XX:Collector=FILE.cpp compiles against the headers in lib/kit, beside the VM. The build folder links to the sources.
file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/lib/kit")
foreach(folder IN ITEMS gc support)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${CMAKE_BINARY_DIR}/lib/kit/${folder}" SYMBOLIC)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}" DESTINATION lib/kit FILES_MATCHING PATTERN "*.h")
endforeach()
# Users start from a copy of one of these.
file(GLOB collectors collectors/*.cpp)
install(FILES ${collectors} DESTINATION share/doc/minivm/examples/collectors)
