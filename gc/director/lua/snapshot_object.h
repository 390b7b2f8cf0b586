/// The snapshot as scripts see it: a read-only object that fetches each field when it is asked for.
#pragma once

#include <string>

#include "gc/director/snapshot.h"

struct lua_State;

namespace gc::director::lua {

/// Pushes a copy, which a script may keep for as long as it likes.
void push_snapshot(lua_State* state, const Snapshot& snapshot);
/// Raises an error unless the value is a whole snapshot.
const Snapshot& check_snapshot(lua_State* state, int index);

/// The table of docs/snapshot.md.
std::string snapshot_reference();

}  // namespace gc::director::lua
