/// The work that mutators do for the collector: the slow paths of their barriers, and bringing their stacks up to date.
///
/// Threads: a running mutator, or one that holds it stopped.
#pragma once

#include "gc/binding.h"
#include "gc/collectors/concurrent/references/resurrection_block.h"
#include "gc/collectors/concurrent/relocation/relocator.h"
#include "gc/collectors/concurrent/watching.h"

namespace gc::concurrent {

class Mutators final : public ColourBarriers {
public:
  Mutators(Binding& binding, const Palette& palette, Marks& marks, Relocator& relocator, RememberedSet& remembered,
           const ResurrectionBlock& resurrection)
      : binding_(binding),
        palette_(palette),
        marks_(marks),
        relocator_(relocator),
        remembered_(remembered),
        resurrection_(resurrection) {}

  std::unique_ptr<MutatorState> attach(Mutator& mutator);
  void catch_up(Mutator& mutator);

  Address load(Mutator& mutator, Slot& slot) override;
  Address peek(Mutator& mutator, Slot& slot) override;
  Address load_if_alive(Mutator& mutator, Slot& slot) override;
  Address value_of(Mutator& mutator, std::uint64_t bits) override;
  std::uint64_t log_store(Mutator& mutator, Slot& slot, std::uint64_t previous, Address value) override;

private:
  void give_masks(Mutator& mutator) const;
  Address resolve_and_heal(Mutator& mutator, Slot& slot, std::uint64_t bits);
  Address strengthen(Mutator& mutator, Address object, Strength strength);

  Binding& binding_;
  const Palette& palette_;
  Marks& marks_;
  Relocator& relocator_;
  RememberedSet& remembered_;
  const ResurrectionBlock& resurrection_;
  WatchedBarriers watched_{*this, relocator_, remembered_};
};

}  // namespace gc::concurrent
