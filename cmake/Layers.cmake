# Compiles the sources of each folder of the target as one unit. Most of a small file's time goes on library headers, in
# the compiler and in clang-tidy alike, so this saves two thirds of it. Private names must differ within a folder.
function(minivm_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MINIVM_UNITE_FOLDERS} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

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
  minivm_unite_folders(minivm_${name}_objects)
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
