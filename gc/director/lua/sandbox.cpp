#include "gc/director/lua/sandbox.h"

#include <clocale>
#include <cstdlib>

#include "gc/director/lua/lua_api.h"
#include "gc/director/policy.h"
#include "support/text.h"

namespace gc::director::lua {
namespace {

support::Flag<std::int64_t> budget_flag{"GCScriptInstructionLimit", 1'000'000, 1000, 1'000'000'000'000,
                                        "Lua instructions that a script may run for one decision"};

constexpr Bytes kMemoryLimit = 256_MiB;
constexpr int kInstructionsPerHook = 1000;
/// A call may take this long, or more if it may run more instructions. One takes about a hundredth of this share.
constexpr Seconds kLeastTimeLimit = 2s;
constexpr Seconds kTimePerInstruction = 2us;
constexpr int kDeepestTraceback = 12;
/// Lua shortens long paths in its messages, so the script goes by this name until add_position.
constexpr std::string_view kChunk = "=script";

constexpr luaL_Reg kLibraries[] = {{LUA_GNAME, luaopen_base},
                                   {LUA_MATHLIBNAME, luaopen_math},
                                   {LUA_STRLIBNAME, luaopen_string},
                                   {LUA_TABLIBNAME, luaopen_table},
                                   {LUA_UTF8LIBNAME, luaopen_utf8}};

constexpr std::string_view kPrelude = R"lua(
KiB, MiB, GiB = 1 << 10, 1 << 20, 1 << 30

-- Error handlers and finalizers would run outside the instruction limit; the rest reach outside the snapshot.
local withheld = {}
for name in ("os io debug package coroutine require load loadfile dofile collectgarbage xpcall warn"):gmatch("%a+") do
  _G[name], withheld[name] = nil, true
end
local set_metatable, raw_next, seed = setmetatable, next, math.randomseed
set_metatable(_G, { __index = function(_, name)
  if withheld[name] then error("'" .. name .. "' is not available: a script must decide alike when replayed", 0) end
end })
function setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode")) then
    error("__gc and __mode are not available: a script must decide alike when replayed", 0)
  end
  return set_metatable(t, meta)
end

seed(0)
function math.randomseed(n) seed(n or 0) end

-- Lua's own sort may take its pivots from the clock, which shows in the order of ties. This one is stable.
local quicksort = table.sort
function table.sort(t, less)
  local values, order = table.move(t, 1, #t, 1, {}), {}
  less = less or function(a, b) return a < b end
  for i = 1, #t do order[i] = i end
  quicksort(order, function(i, j) return less(values[i], values[j]) or i < j and not less(values[j], values[i]) end)
  for i = 1, #order do t[i] = values[order[i]] end
end

-- Lua's own order of keys changes from run to run.
local function before(a, b)
  local kind = type(a)
  if kind ~= type(b) then return kind < type(b) end
  if kind == "boolean" then return b and not a end
  if kind ~= "number" and kind ~= "string" then error("keys of type " .. kind .. " have no order to go through", 0) end
  return a < b
end
function next(t, after)
  local least
  for key in raw_next, t do
    if (after == nil or before(after, key)) and (least == nil or before(key, least)) then least = key end
  end
  if least == nil then return nil end
  return least, rawget(t, least)
end
function pairs(t)
  local meta = getmetatable(t)
  if meta and rawget(meta, "__pairs") then return meta.__pairs(t) end
  if type(t) ~= "table" then error("pairs needs a table, not a " .. type(t), 0) end
  local keys, i = {}, 0
  for key in raw_next, t do keys[#keys + 1] = key end
  quicksort(keys, before)
  return function()
    repeat i = i + 1 until keys[i] == nil or t[keys[i]] ~= nil
    if keys[i] ~= nil then return keys[i], t[keys[i]] end
  end
end
)lua";

void run_chunk(lua_State* state, std::string_view source, const char* name) {
  if (luaL_loadbufferx(state, source.data(), source.size(), name, "t") != LUA_OK) lua_error(state);
  lua_call(state, 0, 0);
}

/// 0 unless the frame is in the script itself.
int script_line(lua_State* state, lua_Debug& frame) {
  lua_getinfo(state, "Sl", &frame);
  return frame.source == kChunk ? frame.currentline : 0;
}

/// Of the innermost call in the script itself, or 0.
int innermost_line(lua_State* state) {
  int line = 0;
  lua_Debug frame;
  for (int level = 0; line == 0 && lua_getstack(state, level, &frame); ++level) line = script_line(state, frame);
  return line;
}

}  // namespace

Sandbox::Sandbox(std::string path)
    : path_(std::move(path)),
      state_(lua_newstate(allocate, this)),
      watchdog_(path_, std::max(kLeastTimeLimit, static_cast<double>(*budget_flag) * kTimePerInstruction)) {
  run([](lua_State* state) {
    for (const luaL_Reg& library : kLibraries) {
      luaL_requiref(state, library.name, library.func, true);
      if (library.func == luaopen_string || library.func == luaopen_table) watch_library(state);
    }
    run_chunk(state, kPrelude, "=prelude");
  });
}

Sandbox::~Sandbox() { lua_close(state_); }

Sandbox& Sandbox::of(lua_State* state) {
  void* self = nullptr;
  lua_getallocf(state, &self);
  return *static_cast<Sandbox*>(self);
}

void Sandbox::run(support::FunctionRef<void(lua_State*)> body) {
  instructions_ = 0;
  last_return_line_ = 0;
  lua_sethook(state_, hook, LUA_MASKCOUNT | LUA_MASKRET, kInstructionsPerHook);
  lua_settop(state_, 0);
  lua_pushcfunction(state_, add_position);
  lua_pushcfunction(state_, [](lua_State* state) {
    (*static_cast<decltype(body)*>(lua_touserdata(state, 1)))(state);
    return 0;
  });
  lua_pushlightuserdata(state_, &body);
  // The class library adopts the user's locale, by which Lua would compare strings and write numbers.
  static const locale_t neutral = newlocale(LC_ALL_MASK, "C", nullptr);
  const locale_t outer = uselocale(neutral);
  watchdog_.call_starts();
  const int status = lua_pcall(state_, 1, 0, 1);
  watchdog_.call_ends();
  uselocale(outer);
  if (status == LUA_ERRMEM)
    throw PolicyError(fmt::format("{}: the script needs over {:.0f} MiB", path_, kMemoryLimit.in_mib()));
  if (status != LUA_OK) throw PolicyError(lua_isstring(state_, -1) ? lua_tostring(state_, -1) : path_ + ": failed");
}

void Sandbox::load(std::string_view source) {
  if (support::is_utf16(source)) raise_message(state_, support::kUtf16Advice);
  // As the lua command does, skip a byte order mark and a first line that starts with #.
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  if (source.starts_with('#')) source.remove_prefix(std::min(source.find('\n'), source.size()));
  run_chunk(state_, source, kChunk.data());
  last_return_line_ = 0;
}

void* Sandbox::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
  std::size_t& memory = static_cast<Sandbox*>(self)->memory_;
  const std::size_t after = memory + new_size - (block ? old_size : 0);
  if (after > kMemoryLimit.count()) return nullptr;
  memory = after;
  if (new_size > 0) return std::realloc(block, new_size);
  std::free(block);
  return nullptr;
}

void Sandbox::hook(lua_State* state, lua_Debug* event) {
  Sandbox& self = of(state);
  if (event->event == LUA_HOOKRET) {
    if (const int line = script_line(state, *event)) self.last_return_line_ = line;
  } else if ((self.instructions_ += kInstructionsPerHook) > *budget_flag) {
    lua_sethook(state, hook, LUA_MASKCOUNT, 1);  // so that pcall cannot carry on
    raise(state, "the script ran over {} instructions in one call (-XX:GCScriptInstructionLimit)", *budget_flag);
  }
}

/// Has each function of the table on the stack tell the watchdog where it was called.
void Sandbox::watch_library(lua_State* state) {
  for (lua_pushnil(state); lua_next(state, -2);) {
    lua_pushvalue(state, -2);
    lua_pushcclosure(state, call_library, 2);
    lua_setfield(state, -3, lua_tostring(state, -2));
  }
}

int Sandbox::call_library(lua_State* state) {
  of(state).watchdog_.entering_library(lua_tostring(state, lua_upvalueindex(2)), innermost_line(state));
  return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

std::string Sandbox::traceback(lua_State* state) const {
  std::string text;
  int depth = 0;
  lua_Debug frame;
  for (int level = 0; lua_getstack(state, level, &frame); ++level) {
    const int line = script_line(state, frame);
    if (line == 0) continue;
    if (++depth > kDeepestTraceback) return text + "\n\t...";
    lua_getinfo(state, "n", &frame);
    const std::string function = frame.linedefined == 0 ? "the top level"
                                 : frame.name           ? fmt::format("function '{}'", frame.name)
                                                        : fmt::format("the function of line {}", frame.linedefined);
    text += fmt::format("\n\t{}:{}: in {}", path_, line, function);
  }
  // One call alone is in the message already.
  return depth > 1 ? text : "";
}

int Sandbox::add_position(lua_State* state) {
  const Sandbox& self = of(state);
  int line = innermost_line(state);
  if (line == 0) line = self.last_return_line_;

  const std::string message = text_of(state, 1);
  const std::string_view name = kChunk.substr(1);
  if (message.starts_with(std::string(name) + ':')) {
    push_text(state, self.path_ + message.substr(name.size()));
  } else {
    push_text(state, line > 0 ? fmt::format("{}:{}: {}", self.path_, line, message) : self.path_ + ": " + message);
  }
  push_text(state, self.traceback(state));
  lua_concat(state, 2);
  return 1;
}

void raise_message(lua_State* state, std::string_view message) {
  push_text(state, message);
  lua_error(state);
  __builtin_unreachable();
}

void push_text(lua_State* state, std::string_view text) { lua_pushlstring(state, text.data(), text.size()); }

std::string text_of(lua_State* state, int index) {
  std::size_t size = 0;
  const char* characters = luaL_tolstring(state, index, &size);
  std::string text(characters, size);
  lua_pop(state, 1);
  return text;
}

}  // namespace gc::director::lua
