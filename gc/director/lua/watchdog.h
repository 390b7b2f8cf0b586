/// Ends the process when one call of a script takes too long. Counting instructions misses what Lua does in C, such as
/// a pattern that backtracks, and nothing can interrupt that and go on.
///
/// Threads: one thread at a time calls the script, and the watchdog's own only reads what that publishes.
#pragma once

#include <atomic>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <string>
#include <thread>

#include "support/units.h"

namespace gc::director::lua {

class Watchdog {
public:
  /// With which the process ends.
  static inline int exit_status = 1;

  /// `limit` is CPU time, so that a busy machine fails no script.
  Watchdog(std::string path, support::Seconds limit);
  ~Watchdog();

  /// Around each call, on the thread that makes it.
  void call_starts();
  void call_ends() { calls_.fetch_add(1, std::memory_order_relaxed); }
  /// For the message. `name` must outlive the watchdog.
  void entering_library(const char* name, int line);

private:
  void watch();
  [[noreturn]] void give_up() const;

  std::string path_;
  support::Seconds limit_;
  std::atomic<std::uint64_t> calls_ = 0;  ///< starts and ends, so odd during a call
  std::atomic<clockid_t> clock_{};        ///< of the calling thread
  std::atomic<const char*> function_ = nullptr;
  std::atomic<int> line_ = 0;

  std::mutex mutex_;
  std::condition_variable stop_asked_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace gc::director::lua
