/// Weak slots: which ones old marking leaves unfollowed, clearing those whose objects died, and the pending list.
///
/// Young cycles follow weak slots like strong ones, so only old holders of old objects come here. A final
/// reference's referent is always followed.
///
/// From the end of old marking until every mutator has seen the clearing, resurrection is blocked: an unmarked old
/// object is *doomed*, and weak slots that still hold it read as null.
/// Threads: workers discover and clear, the coordinator orders the steps, and mutators take the pending list.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "gc/heap.h"
#include "gc/relocate/relocator.h"
#include "gc/trace/root_table.h"

namespace gc {

class References {
public:
  /// One worker's finds.
  struct Discoveries {
    std::size_t size() const { return references.size() + weak_fields.size(); }

    std::vector<Address> references;
    std::vector<Slot*> weak_fields;
  };

  struct Counts {
    std::size_t discovered = 0;
    std::size_t cleared = 0;
    std::size_t enqueued = 0;
  };

  References(const Settings& settings, const Palette& palette, Marks& marks, Relocator& relocator, RootTable& roots);

  void enable(const ReferenceLayout& layout);

  /// Before old marking scans anything. `free` is the room in the heap, by which soft references are kept.
  void start_discovery(bool clear_all_soft, support::Bytes free);
  /// Whether the marker may leave a Reference's referent unmarked.
  bool may_discover(Address reference, const Shape& shape) const;
  /// Leaves `found` empty.
  void add(Discoveries& found);

  /// In the pause that ends old marking.
  void block_resurrection() { is_blocked_.store(true, std::memory_order_relaxed); }
  bool is_doomed(Address object) const {
    // Relaxed: a pause follows blocking, and a handshake comes between the clearing and unblocking.
    return is_blocked_.load(std::memory_order_relaxed) && object != Address::null &&
           marks_.was_missed(object, Generation::old);
  }

  /// Clears one batch of what was discovered. False if there was none.
  bool clear_some();
  bool has_discoveries() const;
  /// Returns whether any was cleared.
  bool clear_weak_roots();
  /// After a handshake has shown that no barrier still holds a doomed address.
  void unblock_resurrection() { is_blocked_.store(false, std::memory_order_relaxed); }
  /// Hands the references that need notifying to the class library.
  Counts publish();

  bool has_pending() const;
  void wait_for_pending();
  Address take_pending(Mutator& mutator);

private:
  /// References linked through their `discovered` fields. They are old, so they stay put until they are published.
  struct Chain {
    Address head = Address::null;
    Address tail = Address::null;
  };

  Address read(const Slot& slot) const { return relocator_.resolve(slot.bits.load(std::memory_order_acquire)); }
  void write_old_object(Slot& slot, Address value) const;
  bool clear_if_doomed(Slot& slot) const;
  void prepend(Chain& chain, Chain front) const;
  void advance_soft_clock(const ReferenceLayout& layout);

  const std::int64_t soft_ms_per_mib_;
  const Palette& palette_;
  Marks& marks_;
  Relocator& relocator_;
  RootTable& roots_;
  std::atomic<bool> is_blocked_ = false;

  // Fixed for one old cycle.
  std::optional<ReferenceLayout> layout_;
  /// Soft references that were last read before this may be cleared.
  std::int64_t soft_cutoff_ms_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable published_;
  std::optional<ReferenceLayout> enabled_layout_;
  std::int64_t soft_clock_ms_ = 0;
  std::vector<Discoveries> discoveries_;
  Chain to_notify_;
  Counts counts_;
  Slot& pending_;
};

}  // namespace gc
