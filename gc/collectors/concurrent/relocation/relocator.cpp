#include "gc/collectors/concurrent/relocation/relocator.h"

#include <cstring>
#include <thread>

#include "gc/object/slots.h"
#include "gc/parts/watcher.h"
#include "support/fatal.h"
#include "support/os_cpu.h"

namespace gc::concurrent {
namespace {

constexpr std::size_t kPrefetchDistance = 8;
constexpr std::chrono::microseconds kWaitForWorker{50};

[[gnu::noinline, gnu::cold]] Address install_watched(Forwarding::Entry& entry, Address original, Address copy) {
  const std::lock_guard lock(watcher->mutex);
  const Address winner = Forwarding::install(entry, copy);
  if (winner == copy) watcher->relocated(original, copy);
  return winner;
}

Address install_copy(Forwarding::Entry& entry, Address original, Address copy) {
  return watcher ? install_watched(entry, original, copy) : Forwarding::install(entry, copy);
}

/// Copies to the start of `space`, and uses that part up if the copy wins.
Address copy_and_install(Forwarding::Entry& entry, Address original, std::size_t size, Span& space) {
  std::memcpy(reinterpret_cast<void*>(space.start), reinterpret_cast<const void*>(original), size);
  const Address winner = install_copy(entry, original, Address{space.start});
  if (winner == Address{space.start}) space.start += size;
  return winner;
}

}  // namespace

bool Relocator::needs_remembering(std::uint64_t bits) const {
  if ((bits & kEpochMask) != kUnlogged) return true;
  if (address_in(bits) == Address::null) return false;
  const Page& page = pages_.page_of(address_in(bits));
  const Forwarding* table = table_for(bits);
  return table ? table == page.forwarding[Generation::young].load(std::memory_order_relaxed) : page.is_young();
}

void Relocator::install(Generation generation, std::vector<std::unique_ptr<Forwarding>> tables) {
  support::check(tables_[generation].empty(), "a generation has one set of forwarding tables at a time");
  tables_[generation] = std::move(tables);
  for (const auto& table : tables_[generation])
    table->page().forwarding[generation].store(table.get(), std::memory_order_relaxed);
}

void Relocator::drop_tables(Generation generation) {
  for (const auto& table : tables_[generation])
    table->page().forwarding[generation].store(nullptr, std::memory_order_relaxed);
  tables_[generation].clear();
}

Relocator::Outcome Relocator::evacuate(Forwarding& table) {
  Remainder left = copy_out(table, {table.entries(), table.live_bytes()});
  table.wait_for_holders();
  if (left.entries.empty()) return Outcome::emptied;

  const std::lock_guard lock(in_place_mutex_);
  left = copy_out(table, left);
  if (left.entries.empty()) return Outcome::emptied;
  compact_in_place(table, left);
  return Outcome::compacted_in_place;
}

Relocator::Remainder Relocator::copy_out(Forwarding& table, Remainder left) {
  Span space;
  for (; !left.entries.empty(); left.entries = left.entries.subspan(1)) {
    if (left.entries.size() > kPrefetchDistance)
      __builtin_prefetch(reinterpret_cast<const void*>(table.original(left.entries[kPrefetchDistance])));
    Forwarding::Entry& entry = left.entries.front();
    const Address original = table.original(entry);
    const std::size_t size = size_of(original);
    Address copy = Forwarding::copy(entry);
    if (copy == Address::null) {
      if (space.size() < size) {
        give_back(space);
        space = take_space(table.new_age(), size, left.bytes);
        if (!space) break;
      }
      copy = copy_and_install(entry, original, size, space);
    }
    left.bytes -= size;
    if (table.new_age() == kOldAge) remember_slots_of(copy);
  }
  give_back(space);
  return left;
}

void Relocator::compact_in_place(Forwarding& table, Remainder left) {
  // To everyone else it is as if the page had been freed, and then claimed to copy into.
  Page& page = table.page();
  remembered_.forget(page);
  pages_.erase_label(page);
  pages_.relabel(page, table.new_age());

  std::uintptr_t top = page.start;
  for (Forwarding::Entry& entry : left.entries) {
    Address copy = Forwarding::copy(entry);
    if (copy == Address::null) {
      // In address order, so this overwrites only what has moved.
      const Address original = table.original(entry);
      const std::size_t size = size_of(original);
      // A watcher must not read the object while it overlaps itself.
      const auto unseen = watcher ? std::unique_lock(watcher->mutex) : std::unique_lock<std::recursive_mutex>();
      std::memmove(reinterpret_cast<void*>(top), reinterpret_cast<const void*>(original), size);
      copy = install_copy(entry, original, Address{top});
      top += size;
    }
    if (table.new_age() == kOldAge) remember_slots_of(copy);
  }
  page.top.store(top - page.start, std::memory_order_relaxed);
  targets_[table.new_age()].offer(page);
}

void Relocator::remember_slots_of(Address object) {
  for_each_slot(object, shape_of(object), [&](Slot& slot) {
    // Acquire pairs with a mutator's store, and so shows us the label of the page that it points at.
    if (needs_remembering(slot.bits.load(std::memory_order_acquire))) remembered_.remember(slot);
  });
}

Address Relocator::forward(Forwarding& table, Address original, const Mutator* asker) {
  Forwarding::Entry& entry = table.entry_for(original);
  const Address copy = Forwarding::copy(entry);
  return copy != Address::null ? copy : move_for_mutator(table, entry, asker);
}

Address Relocator::try_to_move(Forwarding& table, Forwarding::Entry& entry) {
  if (table.try_to_hold()) {
    const Address original = table.original(entry);
    const std::size_t size = size_of(original);
    if (Span space = take_space(table.new_age(), size, size)) {
      copy_and_install(entry, original, size, space);
      give_back(space);
    }
    table.release();
  }
  return Forwarding::copy(entry);
}

Address Relocator::move_for_mutator(Forwarding& table, Forwarding::Entry& entry, const Mutator* asker) {
  if (const Address copy = try_to_move(table, entry); copy != Address::null) return copy;

  // The heap is full. A worker makes room with its next page, long before it would reach this one. Workers never wait
  // for a safepoint meanwhile.
  const support::Seconds start = support::uptime();
  do std::this_thread::sleep_for(kWaitForWorker);
  while (try_to_move(table, entry) == Address::null);
  if (asker) delays_.record(*asker, DelayKind::relocation_stall, start);
  return Forwarding::copy(entry);
}

Span Relocator::take_space(Age age, std::size_t least, std::size_t most) {
  return targets_[age].take(least, most, [&] {
    Page* page = allocator_.claim_small();
    if (page) pages_.relabel(*page, age);
    return page;
  });
}

void Relocator::give_back(Span run) {
  if (run) pages_.granule_at(run.start).give_back(run);
}

void Relocator::retire_targets(Generation generation) {
  for (Age age = 0; age <= kOldAge; ++age) {
    if ((age == kOldAge) == (generation == Generation::old)) targets_[age].retire();
  }
}

}  // namespace gc::concurrent
