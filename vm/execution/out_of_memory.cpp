#include "vm/execution/out_of_memory.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "support/list_flag.h"
#include "support/process_id.h"
#include "vm/vm.h"

namespace vm {
namespace {

support::Flag<bool> exit_on_error{"ExitOnOutOfMemoryError", false, "Exit with status 3 when memory first runs out"};
support::Flag<bool> crash_on_error{"CrashOnOutOfMemoryError", false,
                                   "Abort with a crash report when memory first runs out"};
support::ListFlag commands_on_error{"OnOutOfMemoryError",
                                    "A shell command to run when memory first runs out; %p is the process id"};

constexpr int kOutOfMemoryStatus = 3;

void run_command(const std::string& pattern) {
  const std::string command = support::with_process_id(pattern);
  announce(fmt::format("#   Executing /bin/sh -c \"{}\"...", command));
  if (std::system(command.c_str()) < 0) announce("#   The command could not be started");
}

}  // namespace

void announce(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

void report_out_of_memory(Thread& thread, std::string_view message) {
  static std::atomic<bool> has_reported = false;
  if (!*exit_on_error && !*crash_on_error && !commands_on_error.is_set() && !before_out_of_memory) return;
  // The VM's own threads do without, and the program never hears of it.
  if (!thread.java_thread || has_reported.exchange(true)) return;

  if (before_out_of_memory) before_out_of_memory(thread, message);
  const Stopped stopped(thread);
  if (commands_on_error.is_set()) announce(fmt::format("#\n# java.lang.OutOfMemoryError: {}", message));
  for (const std::string& command : *commands_on_error) run_command(command);
  if (*crash_on_error) {
    announce(fmt::format("Aborting due to java.lang.OutOfMemoryError: {}", message));
    std::abort();
  }
  if (*exit_on_error) {
    announce(fmt::format("Terminating due to java.lang.OutOfMemoryError: {}", message));
    heap().prepare_for_exit();
    std::_Exit(kOutOfMemoryStatus);
  }
}

}  // namespace vm
