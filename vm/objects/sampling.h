/// Picks allocations at random, at exponential gaps of allocated bytes, so that each byte has the same chance.
///
/// A thread's buffer is made to end at its next sample. So the inline paths stay as they are, and are not slowed.
#pragma once

#include <atomic>
#include <cmath>

#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace vm {

/// Threads: many at once.
class SampleListener {
public:
  /// Before the object is allocated. A safepoint.
  virtual Handle prepare(Thread& /*thread*/) { return {}; }
  /// The object has only its class word as yet, and this must reach no safepoint. `interval` is the one that picked it.
  virtual void record(Thread& thread, Handle prepared, Object* object, std::size_t size, std::size_t interval) = 0;

protected:
  ~SampleListener() = default;
};

/// The bytes that a sample stands for: its size, over the chance that a point fell inside it.
inline double sample_weight(std::size_t size, std::size_t interval) {
  return double(size) / -std::expm1(-double(size) / double(interval));
}

/// `interval` is the mean gap, and 0 picks every allocation. A later call may change only that.
void start_sampling(SampleListener& listener, std::size_t interval);
/// Null until then. Sequentially consistent, as is the interval.
inline std::atomic<SampleListener*> sample_listener = nullptr;

/// Stands in for Heap::allocate from then on, and writes the class word too.
Object* allocate_and_sample(Thread& thread, const Class& klass, std::size_t size);

}  // namespace vm
