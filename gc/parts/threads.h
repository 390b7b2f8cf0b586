/// The threads that work for the collector, and the CPU time that they have used.
///
/// Threads: any.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "support/units.h"

namespace gc {

class CollectorThreads {
public:
  /// `name` is a literal, which `top` and `gdb` show.
  void start(const char* name, std::function<void()> body);
  /// Waits until every body has returned, also those that others start meanwhile.
  void join();

  support::Seconds cpu_time();

private:
  struct Entry {
    std::thread thread;
    pthread_t handle;
    bool has_ended = false;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;
  support::Seconds time_of_ended_{};
};

}  // namespace gc
