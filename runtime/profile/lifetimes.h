/// Follows sampled objects until they die, through weak references, as Agesen and Garthwaite do (ISMM 2000). So any
/// collector reports deaths by doing what it must anyway.
///
/// Time is the bytes that the program has allocated. An object was alive at the start of the last collection that
/// judged and kept it, and was dead when its reference was first seen to be clear.
/// Threads: one running mutator at a time.
#pragma once

#include <deque>
#include <vector>

#include "gc/parts/journal.h"
#include "runtime/profile/reference_supply.h"
#include "runtime/profile/sites.h"
#include "vm/core/handle.h"

namespace runtime {

class Lifetimes {
public:
  Lifetimes(vm::Thread& thread, const ReferenceSupply& references);

  void follow(vm::Thread& thread, vm::Object* reference, vm::Object* object, Site& site, double weight);
  /// Gives each site the lives of its survivors too.
  void finish(vm::Thread& thread);

  /// Not if the collector does not say which objects are old, or if its minors keep all that references hold.
  bool knows_promotion() const { return knows_promotion_; }

private:
  struct Sample {
    gc::Slot* reference;
    Site* site;
    double weight;
    std::uint64_t birth;
    std::uint64_t last_alive;
    bool is_young;  ///< and so judged by minor collections
  };

  bool is_young(const vm::Object* object) const;
  void look_after_collections(vm::Thread& thread);
  /// False if it has died.
  bool update(vm::Thread& thread, Sample& sample, std::uint64_t minor_start, std::uint64_t major_start);
  std::uint64_t clock_at(support::Seconds time) const;

  const ReferenceSupply& references_;
  gc::RootSet roots_;
  const bool knows_promotion_;
  std::vector<Sample> samples_;

  std::uint64_t clock_ = 0;
  /// The clock after each sample since the latest major collection began.
  std::deque<std::pair<support::Seconds, std::uint64_t>> readings_;
  std::uint64_t collections_seen_ = 0;
  std::uint64_t majors_seen_ = 0;
};

}  // namespace runtime
