/// Decisions as scripts write them: tables such as `{ collect = "minor", cause = "Young Limit" }`.
#pragma once

#include "gc/director/decision.h"

struct lua_State;

namespace gc::director::lua {

/// Only the outputs that are set, so an empty decision is an empty table.
void push_decision(lua_State* state, const Decision& decision);
/// Reads the value on top of the stack into the outputs of `decision`. Raises an error if it makes no sense.
void read_decision(lua_State* state, const HeapConfig& config, Decision& decision);

}  // namespace gc::director::lua
