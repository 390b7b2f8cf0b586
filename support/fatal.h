/// The ways to end the process.
#pragma once

#include <fmt/core.h>

#include <string_view>

namespace support {

[[noreturn]] void abort_with(std::string_view message);

/// Ends the process because one of our own invariants broke. Bad input never comes here.
template <class... Args>
[[noreturn, gnu::cold]] void fatal(fmt::format_string<Args...> format, Args&&... args) {
  abort_with(fmt::vformat(format, fmt::make_format_args(args...)));
}

/// Ends the process with status 1, because the system refuses something that the VM cannot do without.
[[noreturn]] void give_up(std::string_view message);

/// An assertion that stays in every build.
inline void check(bool holds, std::string_view invariant) {
  if (!holds) [[unlikely]]
    abort_with(invariant);
}

}  // namespace support
