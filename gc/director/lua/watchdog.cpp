#include "gc/director/lua/watchdog.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <utility>

namespace gc::director::lua {

using support::Seconds;

Watchdog::Watchdog(std::string path, Seconds limit)
    : path_(std::move(path)), limit_(limit), thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  stop_asked_.notify_one();
  thread_.join();
}

void Watchdog::call_starts() {
  clockid_t clock{};
  pthread_getcpuclockid(pthread_self(), &clock);
  // Release: whoever reads this clock also sees that the call before has ended.
  clock_.store(clock, std::memory_order_release);
  entering_library(nullptr, 0);
  // Publishes the clock; pairs with the acquire in watch().
  calls_.fetch_add(1, std::memory_order_release);
}

void Watchdog::entering_library(const char* name, int line) {
  // Relaxed is enough for a message, which is written seconds later.
  function_.store(name, std::memory_order_relaxed);
  line_.store(line, std::memory_order_relaxed);
}

void Watchdog::watch() {
  constexpr auto kInterval = std::chrono::milliseconds(250);
  pthread_setname_np(pthread_self(), "gc watchdog");
  std::uint64_t watched = 0;
  Seconds first_seen{};
  std::unique_lock lock(mutex_);
  while (!stop_asked_.wait_for(lock, kInterval, [&] { return is_stopping_; })) {
    const std::uint64_t call = calls_.load(std::memory_order_acquire);
    timespec time{};
    if (call % 2 == 0 || clock_gettime(clock_.load(std::memory_order_acquire), &time) != 0) continue;
    // Otherwise the clock may be that of the next caller.
    if (calls_.load(std::memory_order_relaxed) != call) continue;
    const Seconds used = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
    if (std::exchange(watched, call) != call) first_seen = used;
    if (used - first_seen > limit_) give_up();
  }
}

void Watchdog::give_up() const {
  const char* function = function_.load(std::memory_order_relaxed);
  const int line = line_.load(std::memory_order_relaxed);
  fmt::print(stderr, "{}: {}{}: the script took over {:g} s of CPU time in one call{}\n", program_invocation_short_name,
             path_, line > 0 ? fmt::format(":{}", line) : "", limit_.count(),
             function ? fmt::format("; it last called the library's '{}'", function) : "");
  _exit(exit_status);
}

}  // namespace gc::director::lua
