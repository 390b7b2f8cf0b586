/// Command-line flags. Each is a global declared beside its user, and registers itself in the one table:
///
///   support::Flag<bool> verify_heap{"VerifyHeap", false, "Check the heap's invariants after each phase"};
///   support::Flag<std::int64_t> threads{"ConcGCThreads", 0, 0, 1024, "..."};     // initial, min, max
///   support::Flag<std::string> mode{"Mode", "fast", {"fast", "small"}, "..."};   // initial, choices
///   if (*verify_heap) ...
///
/// The table must be whole before the command line is read, so a library that is loaded later declares no flags.
/// Threads: flags are written before any other thread starts.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/problems.h"
#include "support/units.h"

namespace support {

/// What the table knows about every flag.
class FlagBase {
public:
  FlagBase(const FlagBase&) = delete;
  FlagBase& operator=(const FlagBase&) = delete;

  std::string_view name() const { return name_; }
  std::string_view help() const { return help_; }
  /// Whether the command line gave it a value.
  bool is_set() const { return is_set_; }

  /// "bool", "int", "double", "size" or "string".
  virtual std::string_view type() const = 0;
  virtual std::string value_text() const = 0;
  virtual std::string initial_text() const = 0;
  /// The range or the choices. Empty if any value of the type will do.
  virtual std::string allowed_text() const = 0;

  /// Takes a value as typed, or says what is wrong with it.
  [[nodiscard]] virtual std::optional<std::string> parse(std::string_view text) = 0;
  virtual void reset() = 0;

protected:
  FlagBase(std::string_view name, std::string_view help);
  ~FlagBase() = default;

  std::string_view name_;
  std::string_view help_;
  bool is_set_ = false;
};

/// T is bool, std::int64_t, double, Bytes or std::string. The initial value may lie outside the range, to mean "unset".
template <class T>
class Flag final : public FlagBase {
public:
  Flag(std::string_view name, T initial, std::string_view help);
  Flag(std::string_view name, T initial, T min, T max, std::string_view help);
  Flag(std::string_view name, T initial, std::initializer_list<std::string_view> choices, std::string_view help);

  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  /// As if the command line had said so.
  void set(T value);
  /// A default that depends on the machine or on other flags. Yields to the command line.
  void set_default(T value);

  std::string_view type() const override;
  std::string value_text() const override;
  std::string initial_text() const override;
  std::string allowed_text() const override;
  [[nodiscard]] std::optional<std::string> parse(std::string_view text) override;
  void reset() override;

private:
  T value_;
  T initial_;
  std::optional<std::pair<T, T>> range_;
  std::vector<std::string_view> choices_;
};

extern template class Flag<bool>;
extern template class Flag<std::int64_t>;
extern template class Flag<double>;
extern template class Flag<Bytes>;
extern template class Flag<std::string>;

/// A second name for a flag. Declare it as a global, after the flag.
struct FlagAlias {
  FlagAlias(std::string_view name, FlagBase& flag);
};

/// A global that runs once the whole command line is read: the place to compare flags and to call set_default.
/// Checks run in no particular order.
struct FlagCheck {
  using Function = void (*)(Problems&);
  explicit FlagCheck(Function check);
};

/// By name or alias. Null if there is none.
FlagBase* find_flag(std::string_view name);
/// Sorted by name.
std::vector<FlagBase*> all_flags();
/// Names and aliases, sorted.
std::vector<std::string_view> flag_names();
void run_flag_checks(Problems& problems);

/// For tests: every flag has its initial value when this is made, and again when it goes.
struct FreshFlags {
  FreshFlags() { reset_all(); }
  ~FreshFlags() { reset_all(); }
  static void reset_all();
};

}  // namespace support
