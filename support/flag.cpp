#include "support/flag.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "support/fatal.h"
#include "support/text.h"

namespace support {
namespace {

struct Table {
  std::map<std::string_view, FlagBase*> by_name;
  std::vector<FlagCheck::Function> checks;
};

/// Made on first use, since flags register from static initialisers.
Table& table() {
  static Table instance;
  return instance;
}

void register_name(std::string_view name, FlagBase& flag) {
  if (!table().by_name.emplace(name, &flag).second) fatal("two flags are called {}", name);
}

/// How each type of value is named, read and written.
template <class T>
struct Syntax;

template <>
struct Syntax<bool> {
  static constexpr std::string_view kType = "bool";
  static constexpr std::string_view kExpected = "true or false";
  static std::string write(bool value) { return value ? "true" : "false"; }
  static std::optional<bool> read(std::string_view text) {
    if (text != "true" && text != "false") return std::nullopt;
    return text == "true";
  }
};

template <>
struct Syntax<std::int64_t> {
  static constexpr std::string_view kType = "int";
  static constexpr std::string_view kExpected = "a whole number";
  static std::string write(std::int64_t value) { return std::to_string(value); }
  /// HotSpot allows a size's suffixes on any integer.
  static std::optional<std::int64_t> read(std::string_view text) {
    const bool negative = text.starts_with('-');
    const auto magnitude = parse_size(text.substr(negative));
    if (!magnitude || magnitude->count() > std::numeric_limits<std::int64_t>::max()) return std::nullopt;
    return static_cast<std::int64_t>(magnitude->count()) * (negative ? -1 : 1);
  }
};

template <>
struct Syntax<double> {
  static constexpr std::string_view kType = "double";
  static constexpr std::string_view kExpected = "a number";
  static std::string write(double value) { return fmt::format("{}", value); }
  static std::optional<double> read(std::string_view text) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
    return value;
  }
};

template <>
struct Syntax<Bytes> {
  static constexpr std::string_view kType = "size";
  static constexpr std::string_view kExpected = "a size such as 512m or 8g";
  static std::string write(Bytes value) { return size_text(value); }
  static std::optional<Bytes> read(std::string_view text) { return parse_size(text); }
};

template <>
struct Syntax<std::string> {
  static constexpr std::string_view kType = "string";
  static constexpr std::string_view kExpected = "text";
  static std::string write(const std::string& value) { return value; }
  static std::optional<std::string> read(std::string_view text) { return std::string(text); }
};

}  // namespace

FlagBase::FlagBase(std::string_view name, std::string_view help) : name_(name), help_(help) {
  register_name(name, *this);
}

template <class T>
Flag<T>::Flag(std::string_view name, T initial, std::string_view help)
    : FlagBase(name, help), value_(initial), initial_(std::move(initial)) {}

template <class T>
Flag<T>::Flag(std::string_view name, T initial, T min, T max, std::string_view help)
    : Flag(name, std::move(initial), help) {
  range_.emplace(std::move(min), std::move(max));
}

template <class T>
Flag<T>::Flag(std::string_view name, T initial, std::initializer_list<std::string_view> choices, std::string_view help)
    : Flag(name, std::move(initial), help) {
  choices_ = choices;
}

template <class T>
void Flag<T>::set(T value) {
  value_ = std::move(value);
  is_set_ = true;
}

template <class T>
void Flag<T>::set_default(T value) {
  if (!is_set_) value_ = std::move(value);
}

template <class T>
void Flag<T>::reset() {
  value_ = initial_;
  is_set_ = false;
}

template <class T>
std::string_view Flag<T>::type() const {
  return Syntax<T>::kType;
}

template <class T>
std::string Flag<T>::value_text() const {
  return Syntax<T>::write(value_);
}

template <class T>
std::string Flag<T>::initial_text() const {
  return Syntax<T>::write(initial_);
}

template <class T>
std::string Flag<T>::allowed_text() const {
  if (range_) return fmt::format("{} to {}", Syntax<T>::write(range_->first), Syntax<T>::write(range_->second));
  return join(choices_, ", ");
}

template <class T>
std::optional<std::string> Flag<T>::parse(std::string_view text) {
  std::optional<T> value = Syntax<T>::read(text);
  if (!value) return fmt::format("expected {}", Syntax<T>::kExpected);
  if (range_ && (*value < range_->first || *value > range_->second))
    return fmt::format("{} must be from {}", name_, allowed_text());
  if (!choices_.empty() && std::find(choices_.begin(), choices_.end(), text) == choices_.end())
    return fmt::format("the choices are {}. Did you mean '{}'?", allowed_text(), nearest(text, choices_));
  set(std::move(*value));
  return std::nullopt;
}

template class Flag<bool>;
template class Flag<std::int64_t>;
template class Flag<double>;
template class Flag<Bytes>;
template class Flag<std::string>;

FlagAlias::FlagAlias(std::string_view name, FlagBase& flag) { register_name(name, flag); }

FlagCheck::FlagCheck(Function check) { table().checks.push_back(check); }

FlagBase* find_flag(std::string_view name) {
  const auto found = table().by_name.find(name);
  return found == table().by_name.end() ? nullptr : found->second;
}

std::vector<FlagBase*> all_flags() {
  std::vector<FlagBase*> flags;
  for (const auto& [name, flag] : table().by_name)
    if (name == flag->name()) flags.push_back(flag);
  return flags;
}

std::vector<std::string_view> flag_names() {
  std::vector<std::string_view> names;
  for (const auto& entry : table().by_name) names.push_back(entry.first);
  return names;
}

void run_flag_checks(Problems& problems) {
  for (const FlagCheck::Function check : table().checks) check(problems);
}

void FreshFlags::reset_all() {
  for (FlagBase* flag : all_flags()) flag->reset();
}

}  // namespace support
