/// java's command line.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace runtime {

struct Program {
  /// The values are sun.launcher.LauncherHelper's.
  enum class Kind { none = 0, main_class = 1, jar = 2, module = 3 };
  enum class Version { hidden, to_stdout, to_stderr };

  Kind kind = Kind::none;
  std::string name;
  std::vector<std::string> arguments;
  Version version = Version::hidden;  ///< printed first; then `kind` may be none
};

struct ExitStatus {
  int value;
};

/// Sets the flags and `settings`. Gives a status if there is nothing to run: help or errors are printed by then.
std::variant<Program, ExitStatus> read_command_line(std::span<const std::string_view> arguments);

}  // namespace runtime
