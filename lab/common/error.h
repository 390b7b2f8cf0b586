#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace lab {

/// The user's input or machine is at fault. The message names the cause, and main() prints it.
struct Error : std::runtime_error {
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::vformat(format, fmt::make_format_args(args...))) {}
};

}  // namespace lab
