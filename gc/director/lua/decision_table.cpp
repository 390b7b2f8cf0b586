#include "gc/director/lua/decision_table.h"

#include <algorithm>

#include "gc/director/fields.h"
#include "gc/director/lua/lua_api.h"
#include "gc/director/lua/sandbox.h"
#include "support/text.h"

namespace gc::director::lua {
namespace {

constexpr std::string_view kKeys[] = {
    "collect",     "cause",  "promote_all", "clear_soft_references", "upgrade",          "young_workers",
    "old_workers", "target", "uncommit",    "tenuring_threshold",    "relocation_limit", "pace"};
constexpr std::size_t kLongestCause = 80;
/// No machine allocates this fast.
constexpr Bytes kFastestPace = 1_GiB * 1024;

/// The table on top of the stack. Each getter is empty if the key is absent.
class Table {
public:
  explicit Table(lua_State* state) : state_(state) {}

  void require_known_keys() const {
    for (lua_pushnil(state_); lua_next(state_, -2); lua_pop(state_, 1)) {
      const std::string key = text_of(state_, -2);
      if (std::find(std::begin(kKeys), std::end(kKeys), key) == std::end(kKeys))
        raise(state_, "a decision has no key '{}'. Did you mean '{}'?", key, support::nearest(key, kKeys));
    }
  }

  std::optional<bool> truth(const char* key) const {
    if (!fetch(key, LUA_TBOOLEAN)) return std::nullopt;
    return popped(lua_toboolean(state_, -1) != 0);
  }

  std::optional<std::string> text(const char* key) const {
    if (!fetch(key, LUA_TSTRING)) return std::nullopt;
    return popped(text_of(state_, -1));
  }

  std::optional<double> number(const char* key, double least, double most) const {
    if (!fetch(key, LUA_TNUMBER)) return std::nullopt;
    const double value = popped(lua_tonumber(state_, -1));
    if (value >= least && value <= most) return value;
    if (std::isinf(most)) raise(state_, "'{}' must be at least {}, not {}", key, least, value);
    raise(state_, "'{}' must be from {} to {}, not {}", key, least, most, value);
  }

  /// More than `most` means `most`.
  std::optional<Bytes> size(const char* key, Bytes most) const {
    const auto bytes = number(key, 0, INFINITY);
    return bytes ? std::optional((1_B).scaled(std::min(*bytes, most.as_double()))) : std::nullopt;
  }

  std::optional<int> workers(const char* key, int most) const {
    const auto count = number(key, 1, INFINITY);
    return count ? std::optional(static_cast<int>(std::min<double>(*count, most))) : std::nullopt;
  }

private:
  /// Leaves the value on the stack if there is one.
  bool fetch(const char* key, int type) const {
    const int found = lua_getfield(state_, -1, key);
    if (found == LUA_TNIL) return popped(false);
    if (found != type)
      raise(state_, "'{}' must be a {}, not a {}", key, lua_typename(state_, type), lua_typename(state_, found));
    return true;
  }

  template <class T>
  T popped(T value) const {
    lua_pop(state_, 1);
    return value;
  }

  lua_State* state_;
};

Collection read_collection(lua_State* state, const std::string& name) {
  if (const auto collection = collection_named(name)) return *collection;
  constexpr std::string_view kNames[] = {"none", "minor", "major"};
  raise(state, "'collect' must be none, minor or major, not '{}'. Did you mean '{}'?", name,
        support::nearest(name, kNames));
}

}  // namespace

void push_decision(lua_State* state, const Decision& decision) {
  lua_newtable(state);
  const auto set_text = [&](const char* key, std::string_view text) {
    push_text(state, text);
    lua_setfield(state, -2, key);
  };
  const auto set_truth = [&](const char* key, bool truth) {
    lua_pushboolean(state, truth);
    lua_setfield(state, -2, key);
  };
  const auto set_whole = [&](const char* key, auto number) {
    lua_pushinteger(state, static_cast<lua_Integer>(number));
    lua_setfield(state, -2, key);
  };

  if (decision.collect != Collection::none) {
    set_text("collect", name_of(decision.collect));
    set_text("cause", decision.cause);
  }
  if (decision.promote_all) set_truth("promote_all", true);
  if (decision.clear_soft_references) set_truth("clear_soft_references", true);
  if (decision.upgrade) set_truth("upgrade", *decision.upgrade);
  if (decision.workers) {
    set_whole("young_workers", decision.workers->young);
    set_whole("old_workers", decision.workers->old);
  }
  if (decision.target) set_whole("target", decision.target->count());
  if (decision.uncommit) set_whole("uncommit", decision.uncommit->count());
  if (decision.pace) set_whole("pace", decision.pace->count());
  if (decision.tenuring_threshold) set_whole("tenuring_threshold", *decision.tenuring_threshold);
  if (decision.relocation_limit) {
    lua_pushnumber(state, *decision.relocation_limit);
    lua_setfield(state, -2, "relocation_limit");
  }
}

void read_decision(lua_State* state, const HeapConfig& config, Decision& decision) {
  if (lua_isnil(state, -1)) return;
  if (!lua_istable(state, -1))
    raise(state, "decide must return a table or nothing, not a {}", luaL_typename(state, -1));
  const Table table(state);
  table.require_known_keys();

  decision.collect = read_collection(state, table.text("collect").value_or("none"));
  const std::string cause = table.text("cause").value_or("Script");
  if (cause.empty() || cause.size() > kLongestCause ||
      std::any_of(cause.begin(), cause.end(), [](unsigned char c) { return c < ' '; }))
    raise(state, "'cause' must be one line of 1 to {} characters", kLongestCause);
  if (decision.collect != Collection::none) decision.cause = cause;
  decision.promote_all = table.truth("promote_all").value_or(false);
  decision.clear_soft_references = table.truth("clear_soft_references").value_or(false);
  decision.upgrade = table.truth("upgrade");

  const auto young = table.workers("young_workers", config.young_workers);
  const auto old = table.workers("old_workers", config.old_workers);
  if (young || old) decision.workers = {young.value_or(config.young_workers), old.value_or(config.old_workers)};
  decision.target = table.size("target", config.max_heap);
  decision.uncommit = table.size("uncommit", config.max_heap);
  decision.pace = table.size("pace", kFastestPace);
  if (const auto age = table.number("tenuring_threshold", 0, kAges - 1))
    decision.tenuring_threshold = static_cast<int>(*age);
  decision.relocation_limit = table.number("relocation_limit", 0, 1);
}

}  // namespace gc::director::lua
