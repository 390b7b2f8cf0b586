/// A policy, sizing or old trigger written in Lua. docs/scripts.md describes what a script may do.
#pragma once

#include <map>

#include "gc/director/lua/sandbox.h"
#include "gc/director/policy.h"
#include "gc/director/zgc/options.h"

namespace gc::director::lua {

/// What `builtin` holds: `zgc`, `sizing.g1` and so on.
std::vector<std::string> built_in_names();

class Script final : public Policy {
public:
  using Arguments = std::map<std::string, std::string>;

  /// Runs the script's top level. This and decide() throw PolicyError, with the file and line at fault.
  Script(std::string path, std::string_view source, Arguments arguments);

  Decision decide(const Snapshot& snapshot) override;
  /// The names that it passed to `param`.
  const std::vector<std::string>& parameters() const { return parameters_; }

private:
  /// Each sees every event, whether or not the script calls it, since its state depends on them all.
  struct BuiltIn {
    std::unique_ptr<Policy> policy;
    Decision latest;
  };

  /// Pushes a Lua function that calls the method. `datum` is its second upvalue.
  template <int (Script::*kMethod)(lua_State*)>
  void push_method(lua_State* state, std::size_t datum = 0);
  void push_built_ins(lua_State* state, Role role);
  void define_globals(lua_State* state);

  // What scripts call.
  int param(lua_State* state);
  int log(lua_State* state);
  int print(lua_State* state);
  int call_built_in(lua_State* state);
  int zgc_workers(lua_State* state);

  Arguments arguments_;
  std::vector<std::string> parameters_;
  std::vector<BuiltIn> built_ins_;
  zgc::Options zgc_options_ = zgc::Options::from_flags();

  const Snapshot* current_ = nullptr;  ///< the script's copy; null while it loads
  bool is_loaded_ = false;
  Decision decision_;    ///< in the making
  std::string printed_;  ///< held until a decision, since the flag check loads the script too
  Sandbox sandbox_;
};

}  // namespace gc::director::lua
