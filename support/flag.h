/// Command-line flags. Each is a global declared beside its user, and registers itself in the one table:
///
///   support::Flag<bool> verify_heap{"VerifyHeap", false, "Check the heap's invariants after each phase"};
///   if (*verify_heap) ...
///
/// Threads: flags are written before any other thread starts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/units.h"

namespace support {

/// What the table knows about every flag.
class FlagBase {
public:
  std::string_view name() const { return name_; }
  std::string_view help() const { return help_; }
  /// Whether the command line gave it a value.
  bool is_set() const { return is_set_; }

protected:
  FlagBase(std::string_view name, std::string_view help);
  ~FlagBase() = default;

  std::string_view name_;
  std::string_view help_;
  bool is_set_ = false;
};

/// T is bool, std::int64_t, double, Bytes or std::string.
template <class T>
class Flag final : public FlagBase {
public:
  Flag(std::string_view name, T initial, std::string_view help);
  Flag(std::string_view name, T initial, T min, T max, std::string_view help);

  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  /// As if the command line had said so.
  void set(T value);

private:
  T value_;
};

}  // namespace support
