/// The verifier aborts, so each fault is planted in a child process.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/gc/concurrent_parts.h"
#include "tests/gc/objects.h"

namespace gc::test {
namespace {

/// Gives `plant` an old node, collects, and returns what the child wrote to standard error.
std::string report_after(void (*plant)(Thread&, const Address& old_node)) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGABRT, SIG_DFL);
    dup2(ends[1], STDERR_FILENO);
    MockVm vm;
    Thread thread(vm);
    const Address& node = thread.hold(new_node(thread, 0));
    thread.collect();
    plant(thread, node);
    thread.collect();
    _exit(0);
  }
  close(ends[1]);
  std::string report;
  for (char c = 0; read(ends[0], &c, 1) == 1;) report += c;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return report;
}

}  // namespace

TEST_CASE("the verifier reports a store that skipped the barrier") {
  const std::string report = report_after([](Thread& thread, const Address& old_node) {
    const Address young = new_node(thread, 1);
    slot_at(old_node, kLeft).bits = coloured(young, thread.store_good);
  });
  CHECK_THAT(report, Catch::Contains("missing from the remembered set") && Catch::Contains("offset 16 of mock object"));
}

TEST_CASE("the verifier reports an address that was kept across a collection without a handle") {
  const std::string report = report_after([](Thread& thread, const Address&) {
    const Address unheld = new_node(thread, 1);
    thread.collect();
    thread.hold(unheld);
  });
  CHECK_THAT(report, Catch::Contains("lies in a free page") && Catch::Contains("the stack of mock thread"));
}

}  // namespace gc::test
