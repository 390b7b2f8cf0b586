#include "support/flag_listing.h"

#include <fmt/core.h>

#include "support/flag.h"

namespace support {
namespace {

std::string usage(const FlagBase& flag) {
  if (flag.type() == "bool") return fmt::format("-XX:[+-]{}", flag.name());
  return fmt::format("-XX:{}=<{}>", flag.name(), flag.type());
}

std::string_view origin(const FlagBase& flag) {
  if (flag.is_set()) return "command line";
  return flag.value_text() == flag.initial_text() ? "default" : "ergonomic";
}

/// Scripts that read HotSpot's listings expect sizes as plain byte counts.
std::string plain_value(const FlagBase& flag) {
  const auto* size = dynamic_cast<const Flag<Bytes>*>(&flag);
  return size ? std::to_string((*size)->count()) : flag.value_text();
}

/// The flag's help, followed by its aliases.
std::string meaning(const FlagBase& flag) {
  std::string text(flag.help());
  for (const std::string_view name : flag_names())
    if (name != flag.name() && find_flag(name) == &flag) text += fmt::format(". Also called {}", name);
  return text;
}

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (c == '|' || c == '<' || c == '*') cell += '\\';
    cell += c;
  }
  return cell;
}

}  // namespace

std::string flags_help() {
  std::string text;
  for (const FlagBase* flag : all_flags()) {
    const std::string initial = flag->initial_text();
    const std::string allowed = flag->allowed_text();
    text += fmt::format("  {}  (default {}{}{})\n      {}\n", usage(*flag), initial.empty() ? "none" : initial,
                        allowed.empty() ? "" : "; ", allowed, meaning(*flag));
  }
  return text;
}

std::string flags_final() {
  std::string text = "[Global flags]\n";
  for (const FlagBase* flag : all_flags())
    text += fmt::format("{:>9} {:<40} = {:<30} {{product}} {{{}}}\n", flag->type(), flag->name(), plain_value(*flag),
                        origin(*flag));
  return text;
}

std::string flags_in_a_line() {
  std::string text;
  for (const FlagBase* flag : all_flags()) {
    if (origin(*flag) == "default") continue;
    text += flag->type() == "bool" ? fmt::format("-XX:{}{} ", flag->value_text() == "true" ? '+' : '-', flag->name())
                                   : fmt::format("-XX:{}={} ", flag->name(), plain_value(*flag));
  }
  return text + '\n';
}

std::string flags_markdown() {
  std::string text = "| Flag | Default | Values | Meaning |\n|---|---|---|---|\n";
  for (const FlagBase* flag : all_flags())
    text += fmt::format("| `{}` | {} | {} | {} |\n", usage(*flag), table_cell(flag->initial_text()),
                        table_cell(flag->allowed_text()), table_cell(meaning(*flag)));
  return text;
}

}  // namespace support
