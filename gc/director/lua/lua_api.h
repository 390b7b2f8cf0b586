/// Lua's headers, with the linkage of the build of Lua that CMake found.
#pragma once

#ifdef MINIVM_LUA_IS_C
#include <lua.hpp>
#else
#include <lauxlib.h>
#include <lualib.h>
#endif
