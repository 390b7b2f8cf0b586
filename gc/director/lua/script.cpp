#include "gc/director/lua/script.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "gc/director/fields.h"
#include "gc/director/lua/decision_table.h"
#include "gc/director/lua/lua_api.h"
#include "gc/director/lua/snapshot_object.h"
#include "gc/director/zgc/workers.h"
#include "support/text.h"

namespace gc::director::lua {
namespace {

constexpr std::size_t kMostValues = 1000;
constexpr const char* kWorkersName = "zgc_workers";

support::Flag<std::string> built_ins_flag{
    "GCScriptBuiltins", "all", "Which of builtin a script may call: all, none, or a list such as zgc,sizing.g1"};

std::string name_in_script(const PolicyKind& kind) {
  return kind.role == Role::policy ? std::string(kind.name) : fmt::format("{}.{}", name_of(kind.role), kind.name);
}

/// Pushes a function that refuses, unless the built-in may be called.
bool push_ban(lua_State* state, const std::string& name) {
  if (*built_ins_flag == "all" || std::ranges::count(support::split(*built_ins_flag, ','), name) != 0) return false;
  push_text(state, fmt::format("builtin.{} is not allowed (-XX:GCScriptBuiltins={})", name, *built_ins_flag));
  lua_pushcclosure(
      state, [](lua_State* state) -> int { raise_message(state, text_of(state, lua_upvalueindex(1))); }, 1);
  return true;
}

const support::FlagCheck built_ins_check{[](support::Problems& problems) {
  if (*built_ins_flag == "all" || *built_ins_flag == "none") return;
  const std::vector<std::string> known = built_in_names();
  for (const std::string_view name : support::split(*built_ins_flag, ','))
    if (std::ranges::count(known, name) == 0)
      problems.errors.push_back(
          fmt::format("-XX:GCScriptBuiltins: there is no built-in '{}'. Did you mean '{}'?", name,
                      support::nearest(name, std::vector<std::string_view>(known.begin(), known.end()))));
}};

/// The __index of a table of built-ins.
int no_such_built_in(lua_State* state) {
  std::vector<std::string> keys;
  for (lua_pushnil(state); lua_next(state, 1); lua_pop(state, 1)) keys.push_back(text_of(state, -2));
  std::sort(keys.begin(), keys.end());
  const std::string name = text_of(state, 2);
  raise(state, "there is no built-in '{}'. Did you mean '{}'?", name,
        support::nearest(name, std::vector<std::string_view>(keys.begin(), keys.end())));
}

/// Pushes `text` as a value of the given type. False if it is not one.
bool push_argument(lua_State* state, const std::string& text, int type) {
  if (type == LUA_TSTRING) {
    push_text(state, text);
    return true;
  }
  if (type == LUA_TBOOLEAN) {
    lua_pushboolean(state, text == "true");
    return text == "true" || text == "false";
  }
  const auto size = support::parse_size(text);
  if (size) lua_pushinteger(state, static_cast<lua_Integer>(size->count()));
  return size || lua_stringtonumber(state, text.c_str()) != 0;
}

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names{kWorkersName};
  for (const Role role : kRoles)
    for (const PolicyKind* kind : all_policies(role)) names.push_back(name_in_script(*kind));
  return names;
}

Script::Script(std::string path, std::string_view source, Arguments arguments)
    : arguments_(std::move(arguments)), sandbox_(std::move(path)) {
  sandbox_.run([&](lua_State* state) {
    define_globals(state);
    sandbox_.load(source);
    if (lua_getglobal(state, "decide") != LUA_TFUNCTION)
      raise(state, "the script must define a global function decide(s)");
  });
  is_loaded_ = true;
}

Decision Script::decide(const Snapshot& snapshot) try {
  std::fputs(std::exchange(printed_, {}).c_str(), stderr);
  for (BuiltIn& built_in : built_ins_) built_in.latest = built_in.policy->decide(snapshot);
  sandbox_.run([&](lua_State* state) {
    push_snapshot(state, snapshot);
    current_ = &check_snapshot(state, -1);
    lua_getglobal(state, "decide");
    lua_pushvalue(state, -2);
    lua_call(state, 1, 1);
    read_decision(state, snapshot.config, decision_);
  });
  return std::exchange(decision_, {});
} catch (const PolicyError& error) {
  throw PolicyError(fmt::format("{}\n\tat {:.3f} s, on the event '{}'", error.what(), snapshot.now.count(),
                                std::get<std::string>(find_field("event")->get(snapshot))));
}

template <int (Script::*kMethod)(lua_State*)>
void Script::push_method(lua_State* state, std::size_t datum) {
  lua_pushlightuserdata(state, this);
  lua_pushinteger(state, static_cast<lua_Integer>(datum));
  lua_pushcclosure(
      state,
      [](lua_State* state) {
        return (static_cast<Script*>(lua_touserdata(state, lua_upvalueindex(1)))->*kMethod)(state);
      },
      2);
}

void Script::push_built_ins(lua_State* state, Role role) {
  lua_newtable(state);
  for (const PolicyKind* kind : all_policies(role)) {
    push_text(state, kind->name);
    if (!push_ban(state, name_in_script(*kind))) {
      push_method<&Script::call_built_in>(state, built_ins_.size());
      built_ins_.push_back({kind->make()});
    }
    lua_rawset(state, -3);
  }
  lua_newtable(state);
  lua_pushcfunction(state, no_such_built_in);
  lua_setfield(state, -2, "__index");
  lua_setmetatable(state, -2);
}

void Script::define_globals(lua_State* state) {
  push_method<&Script::param>(state);
  lua_setglobal(state, "param");
  push_method<&Script::log>(state);
  lua_setglobal(state, "log");
  push_method<&Script::print>(state);
  lua_setglobal(state, "print");

  push_built_ins(state, Role::policy);
  push_built_ins(state, Role::sizing);
  lua_setfield(state, -2, "sizing");
  push_built_ins(state, Role::old_trigger);
  lua_setfield(state, -2, "trigger");
  if (!push_ban(state, kWorkersName)) push_method<&Script::zgc_workers>(state);
  lua_setfield(state, -2, kWorkersName);
  lua_setglobal(state, "builtin");
}

int Script::param(lua_State* state) {
  if (is_loaded_) raise(state, "call param at the top of the script, so that a misspelt one is found before main");
  const std::string name = luaL_checkstring(state, 1);
  const int type = lua_type(state, 2);
  luaL_argexpected(state, type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN, 2,
                   "a default number, string or boolean");
  parameters_.push_back(name);
  const auto given = arguments_.find(name);
  if (given == arguments_.end()) {
    lua_pushvalue(state, 2);
  } else if (!push_argument(state, given->second, type)) {
    raise(state, "-XX:GCPolicyArg={}={}: expected {}", name, given->second,
          type == LUA_TNUMBER ? "a number, or a size such as 64m" : "true or false");
  }
  return 1;
}

int Script::log(lua_State* state) {
  if (decision_.values.size() == kMostValues) raise(state, "the script logs over {} values in one call", kMostValues);
  const char* name = luaL_checkstring(state, 1);
  decision_.values.push_back({name, lua_isboolean(state, 2) ? lua_toboolean(state, 2) : luaL_checknumber(state, 2)});
  return 0;
}

int Script::print(lua_State* state) {
  for (int i = 1; i <= lua_gettop(state); ++i) printed_ += (i > 1 ? "\t" : "") + text_of(state, i);
  printed_ += '\n';
  if (is_loaded_) std::fputs(std::exchange(printed_, {}).c_str(), stderr);
  return 0;
}

int Script::call_built_in(lua_State* state) {
  luaL_argcheck(state, &check_snapshot(state, 1) == current_, 1, "a built-in needs the current snapshot");
  Decision& latest = built_ins_[lua_tointeger(state, lua_upvalueindex(2))].latest;
  decision_.add_explanations(latest);
  latest.reasons.clear();
  latest.sizing_notes.clear();
  push_decision(state, latest);
  return 1;
}

int Script::zgc_workers(lua_State* state) {
  const auto collection = collection_named(luaL_checkstring(state, 2));
  luaL_argexpected(state, collection > Collection::none, 2, "minor or major");
  const Workers workers = zgc::starting_workers(check_snapshot(state, 1), zgc_options_, *collection);
  lua_pushinteger(state, workers.young);
  lua_pushinteger(state, workers.old);
  return 2;
}

}  // namespace gc::director::lua
