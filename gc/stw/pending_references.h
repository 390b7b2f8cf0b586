/// The references that wait for the class library's Reference Handler thread.
///
/// They are roots until it takes them, and only then linked as it expects, by its own stores. So a collector never
/// meets a new edge between two objects that its barrier has not seen.
/// Threads: a collection adds and visits, and mutators take.
#pragma once

#include <condition_variable>
#include <mutex>
#include <span>
#include <vector>

#include "gc/barriers/mutator.h"

namespace gc {

class PendingReferences {
public:
  void add(Address reference, std::uint32_t link_offset);
  /// In a pause.
  std::span<Address> all() { return references_; }

  bool is_empty() const;
  void wait();
  /// Some of them, so that the thread is not long without a safepoint.
  Address take(Mutator& mutator);

private:
  mutable std::mutex mutex_;
  std::condition_variable added_;
  std::vector<Address> references_;
  std::uint32_t link_offset_ = 0;
};

}  // namespace gc
