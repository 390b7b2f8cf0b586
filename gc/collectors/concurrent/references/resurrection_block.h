/// From the end of a generation's marking until every mutator has seen the clearing, an unmarked object of that
/// generation is *doomed*: weak slots that still hold it read as null, so that nobody can bring it back.
///
/// Threads: raised in a pause and lowered between two handshakes, so relaxed accesses are enough.
#pragma once

#include "gc/collectors/concurrent/marking/marks.h"

namespace gc::concurrent {

class ResurrectionBlock {
public:
  explicit ResurrectionBlock(const Marks& marks) : marks_(marks) {}

  void set(Generation generation, bool is_raised) { raised_[generation].store(is_raised, std::memory_order_relaxed); }
  bool is_raised(Generation generation) const { return raised_[generation].load(std::memory_order_relaxed); }
  bool is_any_raised() const { return is_raised(Generation::young) || is_raised(Generation::old); }

  /// An object that only a finalizer can reach is lost to soft and weak slots, but not to the others.
  bool is_doomed(Address object, Strength strength) const {
    if (object == Address::null) return false;
    const Generation generation = marks_.generation_of(object);
    if (!is_raised(generation) || !marks_.was_missed(object, generation)) return false;
    return strength == Strength::weak_field || strength == Strength::soft_or_weak || !marks_.is_finalizable(object);
  }

private:
  const Marks& marks_;
  PerGeneration<std::atomic<bool>> raised_;
};

}  // namespace gc::concurrent
