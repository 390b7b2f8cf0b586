# The C++ build of Lua raises its errors as exceptions, so that destructors run. conda-forge has only the C build, which
# jumps over them and so leaks the text of a script's error. Linked statically, it costs a VM with no script nothing.
find_library(LUA_LIBRARY NAMES liblua5.4-c++.a liblua.a lua NAMES_PER_DIR REQUIRED)
find_path(LUA_HEADERS lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

minivm_layer(director USES minivm_support "${LUA_LIBRARY}")
target_include_directories(minivm_director_objects SYSTEM PRIVATE "${LUA_HEADERS}")
target_link_libraries(minivm_director_objects PRIVATE nlohmann_json::nlohmann_json)
if(NOT LUA_LIBRARY MATCHES "c\\+\\+\\.a$")
  target_compile_definitions(minivm_director_objects PRIVATE MINIVM_LUA_IS_C)
endif()
