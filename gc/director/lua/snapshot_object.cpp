#include "gc/director/lua/snapshot_object.h"

#include <algorithm>
#include <map>
#include <memory>

#include "gc/director/fields.h"
#include "gc/director/lua/lua_api.h"
#include "gc/director/lua/sandbox.h"
#include "support/flag.h"
#include "support/text.h"

namespace gc::director::lua {
namespace {

constexpr const char* kTypeName = "snapshot";

/// A field, or a group of them such as `young.last_cycle`.
struct Node {
  std::string_view path;
  const Field* field = nullptr;
  std::map<std::string_view, Node> members;
};

const Node& root() {
  static const Node& tree = *[] {
    auto* top = new Node;
    for (const Field& field : all_fields()) {
      Node* node = top;
      for (const std::string_view name : support::split(field.path, '.')) {
        node = &node->members[name];
        node->path = {field.path.data(), name.end()};
      }
      node->field = &field;
    }
    return top;
  }();
  return tree;
}

/// The snapshot or one of its groups.
struct Object {
  std::shared_ptr<const Snapshot> snapshot;
  const Node* node;
};

Object& object_at(lua_State* state, int index) {
  return *static_cast<Object*>(luaL_checkudata(state, index, kTypeName));
}

void push_object(lua_State* state, const Object& object);

void push_member(lua_State* state, const Object& owner, const Node& member) {
  if (!member.field) return push_object(state, {owner.snapshot, &member});
  const Value value = member.field->get(*owner.snapshot);
  if (const auto* truth = std::get_if<bool>(&value)) {
    lua_pushboolean(state, *truth);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    push_text(state, *text);
  } else if (member.field->is_whole_number()) {
    lua_pushinteger(state, static_cast<lua_Integer>(std::get<double>(value)));
  } else {
    lua_pushnumber(state, std::get<double>(value));
  }
}

int index(lua_State* state) {
  const Object& object = object_at(state, 1);
  const std::string name = text_of(state, 2);
  const auto found = object.node->members.find(name);
  if (found == object.node->members.end()) {
    std::vector<std::string_view> names;
    for (const auto& member : object.node->members) names.push_back(member.first);
    const std::string prefix = object.node->path.empty() ? "" : std::string(object.node->path) + '.';
    raise(state, "the snapshot has no field '{0}{1}'. Did you mean '{0}{2}'?", prefix, name,
          support::nearest(name, names));
  }
  push_member(state, object, found->second);
  return 1;
}

int next_member(lua_State* state) {
  const Object& object = object_at(state, 1);
  const auto& members = object.node->members;
  const auto next = lua_isnil(state, 2) ? members.begin() : members.upper_bound(text_of(state, 2));
  if (next == members.end()) return 0;
  push_text(state, next->first);
  push_member(state, object, next->second);
  return 2;
}

int pairs(lua_State* state) {
  lua_pushcfunction(state, next_member);
  lua_pushvalue(state, 1);
  return 2;
}

int assign(lua_State* state) { raise(state, "the snapshot cannot be changed; return a decision instead"); }

int destroy(lua_State* state) {
  object_at(state, 1).snapshot.reset();
  return 0;
}

void push_object(lua_State* state, const Object& object) {
  // The size tells Lua's collector what a whole snapshot weighs.
  const std::size_t size = sizeof(Object) + (object.node == &root() ? sizeof(Snapshot) : 0);
  new (lua_newuserdatauv(state, size, 0)) Object(object);
  if (luaL_newmetatable(state, kTypeName)) {
    constexpr luaL_Reg kMethods[] = {
        {"__index", index}, {"__newindex", assign}, {"__pairs", pairs}, {"__gc", destroy}, {}};
    luaL_setfuncs(state, kMethods, 0);
    // Scripts get this stand-in from getmetatable, so they cannot call __gc.
    lua_newtable(state);
    lua_pushcfunction(state, pairs);
    lua_setfield(state, -2, "__pairs");
    lua_setfield(state, -2, "__metatable");
  }
  lua_setmetatable(state, -2);
}

support::Flag<bool> print_flag{"PrintSnapshotMarkdown", false,
                               "Print the manual's table of the fields that scripts see"};

const support::FlagCheck print_check{[](support::Problems&) {
  if (*print_flag) fmt::print("{}", snapshot_reference());
}};

}  // namespace

void push_snapshot(lua_State* state, const Snapshot& snapshot) {
  push_object(state, {std::make_shared<Snapshot>(snapshot), &root()});
}

const Snapshot& check_snapshot(lua_State* state, int index) {
  const Object& object = object_at(state, index);
  luaL_argexpected(state, object.node == &root(), index, "the whole snapshot");
  return *object.snapshot;
}

std::string snapshot_reference() {
  std::string table = "| Field | Unit | Meaning |\n|---|---|---|\n";
  for (const Field& field : all_fields()) {
    std::string path = field.path;
    if (path.starts_with("old.")) continue;
    if (path.starts_with("young.")) path.replace(0, 5, "GEN");
    if (const std::size_t at = path.find("live_by_age."); at != path.npos) {
      if (!path.ends_with(".0")) continue;
      path.replace(path.size() - 2, 2, "[AGE]");
    }
    table += fmt::format("| `{}` | {} | {} |\n", path, field.unit, field.help);
  }
  return table;
}

}  // namespace gc::director::lua
