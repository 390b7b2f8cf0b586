#define CATCH_CONFIG_MAIN
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <string>

namespace {

using Listener = Catch::TestEventListenerBase;

/// Ends a test case that hangs, by its name. The limit leaves room for a sanitizer on a busy machine.
struct TimeLimit : Listener {
  using Listener::Listener;

  static constexpr unsigned kSeconds = 300;
  static inline std::string complaint;

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    Listener::testCaseStarting(test);
    complaint = "FAILED: '" + test.name + "' has run for " + std::to_string(kSeconds) + " s\n";
    std::signal(SIGALRM, [](int) {
      [[maybe_unused]] const auto written = write(STDERR_FILENO, complaint.data(), complaint.size());
      _exit(1);
    });
    alarm(kSeconds);
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(TimeLimit)
