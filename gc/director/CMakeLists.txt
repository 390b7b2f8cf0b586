# The C++ build of Lua raises its errors as exceptions, so that destructors run; the C build would jump over them.
# It is linked statically, so a VM that runs no script pays nothing for it.
find_library(LUA_LIBRARY liblua5.4-c++.a REQUIRED)
find_path(LUA_HEADERS lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

minivm_layer(director USES minivm_support "${LUA_LIBRARY}")
target_include_directories(minivm_director_objects SYSTEM PRIVATE "${LUA_HEADERS}")
target_link_libraries(minivm_director_objects PRIVATE nlohmann_json::nlohmann_json)
