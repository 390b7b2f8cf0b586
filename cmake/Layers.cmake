# minivm_layer(NAME [EXCLUDE regex] [USES target...]) turns the current folder's sources into the target minivm_NAME.
#
# Flags, policies and natives register themselves from static initialisers that nothing refers to, so a layer is an
# object library, and whoever links it gets all of its objects and those of the layers below.
function(minivm_layer name)
  cmake_parse_arguments(LAYER "" "EXCLUDE" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
  if(LAYER_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${LAYER_EXCLUDE}")
  endif()
  add_library(minivm_${name}_objects OBJECT ${sources})
  target_include_directories(minivm_${name}_objects PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(minivm_${name}_objects PUBLIC ${LAYER_USES})

  add_library(minivm_${name} INTERFACE)
  target_link_libraries(minivm_${name} INTERFACE minivm_${name}_objects ${LAYER_USES})
  target_sources(minivm_${name} INTERFACE $<TARGET_OBJECTS:minivm_${name}_objects>)
endfunction()

# Makes the target `product`: everything in the folders added so far. Call it before adding the tests.
function(minivm_product_target)
  add_custom_target(product)
  get_directory_property(folders SUBDIRECTORIES)
  foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    add_dependencies(product ${targets})
  endforeach()
endfunction()
