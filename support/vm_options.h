/// The part of the command line that sets flags and logging. The launcher's loop is:
///
///   support::VmOptions options;
///   for (each argument before the main class)
///     if (!options.consume(argument) && !launcher_takes(argument)) options.reject_unknown(argument, launcher_options);
///   if (const auto status = options.finish()) return *status;
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/log_config.h"
#include "support/problems.h"

namespace support {

class VmOptions {
public:
  /// Takes -XX:*, -Xlog*, -verbose:gc, -verbose:class, -Xmx, -Xms, -Xss, -Xverify and HotSpot's inert options,
  /// valid or not. False if the argument is someone else's business.
  bool consume(std::string_view argument);

  /// The caller's own complaints, so that all are reported together.
  void reject(std::string_view argument, std::string_view why);
  void reject_unknown(std::string_view argument, std::span<const std::string_view> callers_options = {});

  /// Runs the flag checks, starts logging, and prints problems to stderr and the listings asked for to stdout.
  /// Gives an exit status if the process should end here.
  [[nodiscard]] std::optional<int> finish();

  /// With the arguments so far, before the flag checks.
  Problems problems() const;

private:
  void consume_flag(std::string_view argument);
  void consume_log(std::string_view argument, std::string_view specification);
  void consume_stack_size(std::string_view argument);
  void consume_verification(std::string_view argument);
  void assign(std::string_view argument, std::string_view name, std::string_view value);
  void judge_hotspot_flags(Problems& problems) const;
  void judge_unknown_flags(Problems& problems) const;

  struct Given {
    std::string argument;
    std::string value;
  };

  Problems problems_;
  // What becomes of these three depends on flags that may come later.
  std::map<std::string_view, Given> hotspot_flags_;
  std::map<std::string, std::string> unknown_flags_;  ///< names by argument
  std::vector<std::string> unknown_option_errors_;
  LogConfig log_config_;
  bool wants_log_help_ = false;
};

}  // namespace support
