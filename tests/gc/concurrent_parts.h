#pragma once

#include "gc/collectors/concurrent/concurrent.h"
#include "gc/heap.h"

namespace gc::concurrent {

/// The parts of a heap's concurrent collector that tests look into.
struct PartsForTests {
  explicit PartsForTests(Heap& heap) : whole(dynamic_cast<Concurrent&>(heap.collector())) {}

  References& references(Generation generation) const {
    return generation == Generation::young ? whole.young_references_ : whole.old_references_;
  }

  Concurrent& whole;
  const Options& options = whole.options_;
  LiveDirector& director = whole.director_;
  Palette& palette = whole.palette_;
  Breakpoints& breakpoints = whole.breakpoints_;
  PageTable& pages = whole.pages_;
  Marks& marks = whole.marks_;
  RememberedSet& remembered = whole.remembered_;
  Relocator& relocator = whole.relocator_;
  ResurrectionBlock& resurrection = whole.resurrection_;
  Coordinator& coordinator = whole.coordinator_;
};

}  // namespace gc::concurrent

namespace gc::test {

using namespace concurrent;

}  // namespace gc::test
