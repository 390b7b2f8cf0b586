/// A signal handler may call almost nothing, yet a report needs malloc and the VM's tables. So each section runs on the
/// chance that they are intact: one that faults is cut short, and one that hangs is ended by an alarm.
#include "runtime/diagnostics/crash_report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <system_error>

#include "gc/director/collector_flags.h"
#include "gc/loading/choice.h"
#include "gc/parts/journal.h"
#include "runtime/diagnostics/mixed_stack.h"
#include "runtime/settings.h"
#include "support/flag.h"
#include "support/os_cpu.h"
#include "support/version.h"
#include "vm/threads/carrier.h"
#include "vm/vm.h"

namespace runtime {
namespace {

constexpr int kFatalSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
constexpr unsigned kSecondsToReport = 10;

std::atomic<pid_t> reporter = 0;
sigjmp_buf end_of_section;

/// Not through stdio, whose lock the dying thread may hold.
void say(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

[[noreturn]] void end_in_abort(int /*signal*/ = 0) {
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

void report_section(auto print) {
  if (sigsetjmp(end_of_section, true) == 0) return print();
  say("  (a second fault ended this section)\n");
}

void print_cause(const siginfo_t& cause) {
  char os_name[16] = "";
  pthread_getname_np(pthread_self(), os_name, sizeof os_name);
  const vm::Thread* thread = vm::Thread::current();
  say(fmt::format("\nminivm has crashed: SIG{}{} in thread \"{}\", after {:.3f}s\n", sigabbrev_np(cause.si_signo),
                  cause.si_code > 0 ? fmt::format(" at address {}", cause.si_addr) : "",
                  thread ? thread->carrier->name : os_name, support::uptime().count()));
  say(fmt::format("minivm {}, JDK {}, process {}, thread {}\n", support::vm_version(), support::jdk_version, getpid(),
                  gettid()));
}

void print_collector() {
  if (!vm::the_heap) return;
  say("\nCollector:\n");
  const auto phases = vm::heap().journal().phases();
  for (const std::string& phase : phases.value_or(std::vector<std::string>{"between two phases"}))
    say(fmt::format("  {}\n", phase));
  if (phases && phases->empty()) say("  idle\n");
}

/// Last, where its author will look. Its frames are known by the name of its library.
void print_advice_on_loaded_collector(bool has_frame) {
  if (gc::loaded_collector_library().empty()) return;
  const std::string name = gc::director::collector_name();
  say(has_frame ? fmt::format("\nThe crash is inside the collector {}.\n", name)
                : fmt::format("\nThis run used the collector {}, which may have damaged the heap earlier.\n", name));
  if (support::find_flag("VerifyHeap")->value_text() != "true")
    say("Run it again with -XX:+VerifyHeap, which names the rule that a collection breaks.\n");
}

void print_flags() {
  say("\nOptions:");
  for (const std::string& argument : settings.vm_arguments) say(" " + argument);
  say("\nFlags that differ from their defaults:\n");
  for (const support::FlagBase* flag : support::all_flags())
    if (flag->value_text() != flag->initial_text()) say(fmt::format("  {} = {}\n", flag->name(), flag->value_text()));
}

void on_fatal_signal(int /*signal*/, siginfo_t* cause, void* context) {
  pid_t first = 0;
  if (!reporter.compare_exchange_strong(first, gettid())) {
    if (first == gettid()) siglongjmp(end_of_section, 1);
    for (;;) pause();  // the first to crash ends the process
  }
  std::signal(SIGALRM, end_in_abort);
  alarm(kSecondsToReport);

  report_section([&] { print_cause(*cause); });
  static bool has_collector_frame = false;  // not on the stack, which a second fault unwinds
  report_section([&] {
    const std::string library = std::filesystem::path(gc::loaded_collector_library()).filename();
    say("\nStack (V: the VM, C: other native code, j: interpreted, J: compiled, n: a native method):\n");
    describe_mixed_stack(*static_cast<ucontext_t*>(context), [&](std::string_view line) {
      has_collector_frame |= line.find(library) != line.npos;
      say(fmt::format("  {}\n", line));
    });
  });
  report_section(print_collector);
  report_section(print_flags);
  report_section([] { print_advice_on_loaded_collector(has_collector_frame); });
  end_in_abort();
}

/// The system's refusals are no bug of ours, so they get no report.
[[noreturn]] void on_unhandled_exception() {
  try {
    if (const std::exception_ptr exception = std::current_exception()) std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    say("minivm: out of native memory. Is a ulimit too low?\n");
    _exit(1);
  } catch (const std::system_error& error) {
    say("minivm: the system refuses a thread or a file that the VM needs: ");
    say(error.what());
    say("\n");
    _exit(1);
  } catch (const std::exception& error) {
    say(fmt::format("minivm: unhandled C++ exception: {}\n", error.what()));
  } catch (...) {
    say("minivm: unhandled C++ exception\n");
  }
  std::abort();
}

/// The first exception to pass through the C library makes that load its unwinder, and abort if it has no memory for
/// it. So bad_alloc must not be the first.
void load_c_library_unwinder() {
  std::once_flag once;
  try {
    std::call_once(once, [] { throw std::exception(); });
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace

void report_crashes() {
  load_c_library_unwinder();
  std::set_terminate(on_unhandled_exception);
  for (const int number : kFatalSignals) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // a sanitizer's, whose report says more
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(number, &action, nullptr);
  }
}

}  // namespace runtime
