/// java's command line.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace runtime {

struct Program {
  /// The values are sun.launcher.LauncherHelper's.
  enum class Kind { none = 0, main_class = 1, jar = 2, module = 3, source = 4 };
  enum class Version { hidden, to_stdout, to_stderr };

  Kind kind = Kind::none;
  std::string name;
  std::vector<std::string> arguments;
  bool is_dry_run = false;  ///< load the main class, and stop

  // What to print first. With any of these, `kind` may be none.
  Version version = Version::hidden;
  std::optional<std::string> settings_option;  ///< -XshowSettings, as typed
  std::optional<std::string> described_module;
  bool lists_modules = false;
};

struct ExitStatus {
  int value;
};

/// Sets the flags and `settings`, from the arguments and the environment's variables of options. Gives a status if
/// there is nothing to run: help or errors are printed by then. Throws LaunchError.
std::variant<Program, ExitStatus> read_command_line(const std::vector<std::string>& arguments);

}  // namespace runtime
