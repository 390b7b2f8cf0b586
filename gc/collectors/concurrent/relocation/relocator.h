/// Moves objects, and tells anyone where they went.
///
/// Invariant: a mutator holds only current addresses, so nobody writes to an original once its page has a table.
/// A stale slot is at most one flip behind in each generation, because the next marking heals it.
/// Relocation cannot fail: a worker that finds no room slides a page's objects to its start, and fills the rest next.
/// Threads: any may resolve. Copies are made only during the coordinator's relocation phase.
#pragma once

#include "gc/collectors/concurrent/colour.h"
#include "gc/collectors/concurrent/marking/remembered_set.h"
#include "gc/collectors/concurrent/memory/page_allocator.h"
#include "gc/collectors/concurrent/memory/shared_page.h"
#include "gc/collectors/concurrent/relocation/forwarding.h"
#include "gc/parts/delays.h"

namespace gc::concurrent {

class Relocator {
public:
  Relocator(const Palette& palette, PageTable& pages, PageAllocator& allocator, RememberedSet& remembered,
            Delays& delays)
      : palette_(palette), pages_(pages), allocator_(allocator), remembered_(remembered), delays_(delays) {}

  /// The current address of the object in a slot. Moves the object if that is due, which only a mutator
  /// can find: if it has to wait, `asker` has stalled.
  Address resolve(std::uint64_t bits, const Mutator* asker = nullptr) {
    const Address address = address_in(bits);
    Forwarding* table = address == Address::null ? nullptr : table_for(bits);
    return table ? forward(*table, address, asker) : address;
  }

  /// The table that a non-null slot must go through, if any.
  ///
  /// A slot that is stale for both generations tries the old table first: a young one there belongs to a later use of
  /// the page. Relaxed, because tables are installed before a pause and dropped after one.
  Forwarding* table_for(std::uint64_t bits) const {
    const Page& page = pages_.page_of(address_in(bits));
    if (palette_.is_old_stale(bits)) {
      if (Forwarding* table = page.forwarding[Generation::old].load(std::memory_order_relaxed)) return table;
    }
    return palette_.is_young_stale(bits) ? page.forwarding[Generation::young].load(std::memory_order_relaxed) : nullptr;
  }

  /// Whether a slot of an old object belongs in the remembered set.
  bool needs_remembering(std::uint64_t bits) const;

  /// Tables take effect at the generation's next flip, and must be dropped before the one after.
  void install(Generation generation, std::vector<std::unique_ptr<Forwarding>> tables);
  std::span<const std::unique_ptr<Forwarding>> tables(Generation generation) const { return tables_[generation]; }
  void drop_tables(Generation generation);

  enum class Outcome : std::uint8_t { emptied, compacted_in_place };
  /// A worker's part: moves all that is left in a page. The caller frees an emptied one.
  [[nodiscard]] Outcome evacuate(Forwarding& table);
  /// For each live object that has arrived in an old page, whether by copy or by relabelling.
  void remember_slots_of(Address object);

  /// When a generation starts marking, nothing more may be copied into the pages that it will judge.
  void retire_targets(Generation generation);

private:
  /// The objects of a page that its worker has yet to reach.
  struct Remainder {
    std::span<Forwarding::Entry> entries;
    std::size_t bytes;
  };

  /// Stops at the first object for which there is no room.
  Remainder copy_out(Forwarding& table, Remainder left);
  void compact_in_place(Forwarding& table, Remainder left);
  Address forward(Forwarding& table, Address original, const Mutator* asker);
  /// Null if there is no room, and nobody else has moved it.
  Address try_to_move(Forwarding& table, Forwarding::Entry& entry);
  Address move_for_mutator(Forwarding& table, Forwarding::Entry& entry, const Mutator* asker);
  Span take_space(Age age, std::size_t least, std::size_t most);
  void give_back(Span run);

  const Palette& palette_;
  PageTable& pages_;
  PageAllocator& allocator_;
  RememberedSet& remembered_;
  Delays& delays_;
  PerGeneration<std::vector<std::unique_ptr<Forwarding>>> tables_;

  /// Where the objects of each age are copied to.
  std::array<SharedPage, kOldAge + 1> targets_;
  /// Workers compact in place by turns, so that each fills the room that the last one made.
  std::mutex in_place_mutex_;
};

}  // namespace gc::concurrent
