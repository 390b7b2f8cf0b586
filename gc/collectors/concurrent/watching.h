/// What this collector tells a Watcher of its barriers and its tracing. Both are found by looking at the slots and
/// marks before and after, so the usual paths have no part in it.
///
/// Threads: as the code that is watched.
#pragma once

#include "gc/collectors/concurrent/relocation/relocator.h"
#include "gc/parts/watcher.h"

namespace gc::concurrent {

/// Stands in front of the real slow paths.
class WatchedBarriers final : public ColourBarriers {
public:
  WatchedBarriers(ColourBarriers& real, Relocator& relocator, const RememberedSet& remembered)
      : real_(real), relocator_(relocator), remembered_(remembered) {}

  Address load(Mutator& mutator, Slot& slot) override { return read(&ColourBarriers::load, mutator, slot); }
  Address peek(Mutator& mutator, Slot& slot) override { return read(&ColourBarriers::peek, mutator, slot); }
  Address load_if_alive(Mutator& mutator, Slot& slot) override {
    return read(&ColourBarriers::load_if_alive, mutator, slot);
  }
  Address value_of(Mutator& mutator, std::uint64_t bits) override { return real_.value_of(mutator, bits); }
  std::uint64_t log_store(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) override;

private:
  Address read(Address (ColourBarriers::*slow_path)(Mutator&, Slot&), Mutator& mutator, Slot& slot);

  ColourBarriers& real_;
  Relocator& relocator_;
  const RememberedSet& remembered_;
};

/// Some slots that a tracer is about to visit. When this goes, it reports what the tracer has done with them.
class WatchedSlots {
public:
  WatchedSlots(Watcher::Source source, const PageTable& pages, const Marks& marks, Relocator& relocator)
      : source_(source), pages_(pages), marks_(marks), relocator_(relocator) {}
  ~WatchedSlots();
  WatchedSlots(const WatchedSlots&) = delete;

  void add(Slot& slot);

private:
  struct Before {
    Slot* slot;
    std::uint64_t bits;
    Address object;
    bool was_kept;
  };

  bool is_kept(Address object) const;

  const Watcher::Source source_;
  const PageTable& pages_;
  const Marks& marks_;
  Relocator& relocator_;
  std::vector<Before> slots_;
};

}  // namespace gc::concurrent
