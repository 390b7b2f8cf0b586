#include "runtime/signals.h"

#include <semaphore.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "runtime/attach/listener.h"
#include "runtime/boot.h"
#include "runtime/diagnostics/thread_dump.h"
#include "runtime/natives/table.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "vm/threads/java_thread.h"

namespace runtime {
namespace {

/// How Signal.handle0 names a handler. Any other value is the address of a native one.
enum Handler : std::int64_t { kRefused = -1, kDefault = 0, kIgnore = 1, kJava = 2 };

support::Flag<bool> reduces_signal_usage{"ReduceSignalUsage", false,
                                         "Leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone: no hooks, no dumps (-Xrs)"};

LibraryMethod dispatch{"jdk/internal/misc/Signal", "dispatch", "(I)V"};

/// A signal handler may touch little else than these two.
std::array<std::atomic<int>, NSIG> pending;
sem_t& arrivals() {
  static sem_t semaphore;
  [[maybe_unused]] static const int initialized = sem_init(&semaphore, 0, 0);
  return semaphore;
}

void note_signal(int number) {
  pending[number].fetch_add(1, std::memory_order_relaxed);  // the semaphore orders it
  sem_post(&arrivals());
}

int wait_for_signal() {
  while (sem_wait(&arrivals()) != 0) continue;
  int number = 1;
  while (pending[number].load(std::memory_order_relaxed) == 0) ++number;
  pending[number].fetch_sub(1, std::memory_order_relaxed);
  return number;
}

/// Attaches only for as long as it takes, so that a program that gets no signal pays for no Java thread.
void dispatch_signal(int number) {
  Thread& thread = Thread::attach("Signal Dispatcher");
  try {
    become_java_thread(thread, "Signal Dispatcher", true, system_thread_group(thread));
    call(thread, dispatch, number);
    end_java_thread(thread);
  } catch (const Thrown&) {
    // With no memory for a handler's thread, the user must still be able to end the program.
    fmt::print(stderr, "minivm: cannot handle SIG{}: {}\n", sigabbrev_np(number),
               take_exception(thread)->klass().java_name());
    halt(thread, 128 + number);
  }
  thread.detach();
}

void print_thread_dump() {
  Thread& thread = Thread::attach("Signal Dispatcher");
  const std::string dump = thread_dump(thread);
  thread.detach();
  std::fwrite(dump.data(), 1, dump.size(), stdout);
  std::fflush(stdout);
}

sighandler_t current_handler(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  return action.sa_handler;
}

bool install(int number, sighandler_t handler) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(number, &action, nullptr) == 0;
}

std::int32_t find_signal(Thread& thread, Handle name) {
  const std::string wanted = to_utf8(thread, non_null(thread, name));
  for (int number = 1; number < NSIG; ++number)
    if (const char* abbreviation = sigabbrev_np(number); abbreviation && wanted == abbreviation) return number;
  return -1;
}

std::int64_t handle_signal(Thread& /*thread*/, std::int32_t number, std::int64_t handler) {
  if (number == SIGSEGV || number == SIGFPE || number == SIGILL || number == SIGBUS || number == SIGQUIT)
    return kRefused;
  const sighandler_t previous = current_handler(number);
  const bool shuts_down = number == SIGHUP || number == SIGINT || number == SIGTERM;
  if (shuts_down && *reduces_signal_usage) return kRefused;
  // What the parent process ignores, as nohup does, must not start a shutdown.
  if (shuts_down && previous == SIG_IGN) return kIgnore;

  arrivals();
  if (!install(number, handler == kJava ? note_signal : reinterpret_cast<sighandler_t>(handler))) return kRefused;
  return previous == note_signal ? kJava : reinterpret_cast<std::int64_t>(previous);
}

void raise_signal(Thread& /*thread*/, std::int32_t number) { std::raise(number); }

const NativeTable natives{"jdk/internal/misc/Signal",
                          {
                              {"findSignal0", native_entry<find_signal>},
                              {"handle0", native_entry<handle_signal>},
                              {"raise0", native_entry<raise_signal>},
                          }};

}  // namespace

void survive_failed_writes() {
  // Child processes would inherit SIG_IGN, but not a handler.
  for (const int number : {SIGPIPE, SIGXFSZ}) install(number, [](int) {});
}

void unblock_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaddset(&signals, number);
  if (!*reduces_signal_usage)
    for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void start_signal_dispatcher() {
  arrivals();
  if (!*reduces_signal_usage) install(SIGQUIT, note_signal);
  const bool started = spawn(0, [] {
    prepare_for_attach(!*reduces_signal_usage);
    for (;;) {
      const int number = wait_for_signal();
      if (number != SIGQUIT) {
        dispatch_signal(number);
      } else if (!listen_if_asked()) {
        print_thread_dump();
      }
    }
  });
  if (!started)
    support::give_up("the system refuses to start the thread that dispatches signals. Is a ulimit too low?");
}

}  // namespace runtime
