/// A Lua state without clock, files or anything else that would differ in a replay, and with limits on instructions,
/// time and memory.
///
/// Lua is built as C++, so its errors unwind our frames like exceptions. It also swallows any exception of ours that
/// passes through it: inside run() and the functions that scripts call, fail only with raise().
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "gc/director/lua/watchdog.h"
#include "support/function_ref.h"

struct lua_State;
struct lua_Debug;

namespace gc::director::lua {

class Sandbox {
public:
  /// `path` names the script in messages.
  explicit Sandbox(std::string path);
  Sandbox(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* state);

  /// Runs `body` with a fresh budget. If it raises an error, throws PolicyError with the script's file and line,
  /// and below that the calls that led there.
  void run(support::FunctionRef<void(lua_State*)> body);
  /// Runs the script's top level. Only inside run().
  void load(std::string_view source);

private:
  static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
  static void hook(lua_State* state, lua_Debug* event);
  static int add_position(lua_State* state);
  static void watch_library(lua_State* state);
  static int call_library(lua_State* state);
  std::string traceback(lua_State* state) const;

  std::string path_;
  std::size_t memory_ = 0;
  std::int64_t instructions_ = 0;
  int last_return_line_ = 0;  ///< which is blamed for a result that makes no sense
  lua_State* state_;
  Watchdog watchdog_;
};

[[noreturn]] void raise_message(lua_State* state, std::string_view message);

/// Raises a Lua error. The sandbox adds the position.
template <class... Args>
[[noreturn]] void raise(lua_State* state, fmt::format_string<Args...> format, Args&&... args) {
  raise_message(state, fmt::vformat(format, fmt::make_format_args(args...)));
}

void push_text(lua_State* state, std::string_view text);
/// Any value as `tostring` gives it.
std::string text_of(lua_State* state, int index);

}  // namespace gc::director::lua
