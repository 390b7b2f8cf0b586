/// The one thread that runs collections, so the generations take turns and no phase races another. It also owns the
/// director's thread and the prefaulting one.
#pragma once

#include <thread>

#include "gc/control/schedule.h"

namespace gc {

class Collector;

class Coordinator {
public:
  explicit Coordinator(Collector& collector) : collector_(collector) {}

  void start();
  /// Waits for the running collection. A second call does nothing.
  void stop();

  /// On the coordinator's thread, or a test's while that one is idle. A minor collection may run inside a major one.
  void collect(const Order& order);

  /// For the safepoint log.
  support::Seconds last_pause_end{};

private:
  void run_cycles(const Order& order, std::uint64_t id);

  Collector& collector_;
  std::uint64_t collections_begun_ = 0;
  std::thread thread_;
  std::thread director_thread_;
  std::thread prefault_thread_;
};

}  // namespace gc
