#include "gc/relocate/relocator.h"

#include <cstring>
#include <thread>

#include "gc/slots.h"

namespace gc {
namespace {

using Claimant = PageAllocator::Claimant;

constexpr std::size_t kPrefetchDistance = 8;
constexpr std::chrono::microseconds kWaitForWorker{50};

/// Copies to the start of `space`, and uses that part up if the copy wins.
Address copy_and_install(Forwarding::Entry& entry, Address original, std::size_t size, Run& space) {
  std::memcpy(reinterpret_cast<void*>(space.start), reinterpret_cast<const void*>(original), size);
  const Address winner = Forwarding::install(entry, Address{space.start});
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

void Relocator::evacuate(Forwarding& table) {
  const std::span<Forwarding::Entry> entries = table.entries();
  std::size_t bytes_left = table.live_bytes();
  Run space;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i + kPrefetchDistance < entries.size())
      __builtin_prefetch(reinterpret_cast<const void*>(table.original(entries[i + kPrefetchDistance])));
    const Address original = table.original(entries[i]);
    const std::size_t size = size_of(original);
    Address copy = Forwarding::copy(entries[i]);
    if (copy == Address::null) {
      if (space.size() < size) {
        give_back(space);
        // A fresh page holds all that is left, so one is the most that this call can claim.
        space = take_space(table.new_age(), size, bytes_left, Claimant::worker);
        support::check(bool(space), "a worker always finds a page to copy into");
      }
      copy = copy_and_install(entries[i], original, size, space);
    }
    bytes_left -= size;
    if (table.new_age() == kOldAge) remember_slots_of(copy);
  }
  give_back(space);
  table.wait_for_holders();
}

void Relocator::remember_slots_of(Address object) {
  for_each_slot(object, shape_of(object), [&](Slot& slot) {
    // Acquire pairs with a mutator's store, and so shows us the label of the page that it points at.
    if (needs_remembering(slot.bits.load(std::memory_order_acquire))) remembered_.remember(slot);
  });
}

Address Relocator::forward(Forwarding& table, Address original) {
  Forwarding::Entry& entry = table.entry_for(original);
  const Address copy = Forwarding::copy(entry);
  return copy != Address::null ? copy : move_for_mutator(table, entry);
}

Address Relocator::move_for_mutator(Forwarding& table, Forwarding::Entry& entry) {
  if (table.try_to_hold()) {
    const Address original = table.original(entry);
    const std::size_t size = size_of(original);
    if (Run space = take_space(table.new_age(), size, size, Claimant::mutator)) {
      copy_and_install(entry, original, size, space);
      give_back(space);
    }
    table.release();
  }
  // In a full heap only a worker can move it. Workers never wait for a safepoint meanwhile.
  while (Forwarding::copy(entry) == Address::null) std::this_thread::sleep_for(kWaitForWorker);
  return Forwarding::copy(entry);
}

Run Relocator::take_space(Age age, std::size_t least, std::size_t most, Claimant claimant) {
  return targets_[age].take(least, most, [&] {
    Page* page = allocator_.claim_small(claimant);
    if (page) pages_.relabel(*page, age);
    return page;
  });
}

void Relocator::give_back(Run run) {
  if (run) pages_.granule_at(run.start).give_back(run);
}

void Relocator::retire_targets(Generation generation) {
  for (Age age = 0; age <= kOldAge; ++age) {
    if ((age == kOldAge) == (generation == Generation::old)) targets_[age].retire();
  }
}

}  // namespace gc
