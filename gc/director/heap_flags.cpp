#include "gc/director/heap_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/flag.h"
#include "support/os_cpu.h"
#include "support/os_memory.h"
#include "support/reservation.h"

namespace gc::director {
namespace {

using support::Flag;

/// A page each for eden, survivors and old objects, and one to copy into.
constexpr Bytes kSmallestHeap = 8_MiB;
/// The heap reserves 17 times its size, of the 128 TiB that a process has.
constexpr Bytes kLargestHeap = 4096_GiB;
/// HotSpot's least default, unless the machine is very small.
constexpr Bytes kUsualLeastHeap = 125_MiB;
constexpr std::int64_t kMostWorkers = 1024;

Flag<Bytes> max_heap{"MaxHeapSize", 0_B, kSmallestHeap, kLargestHeap,
                     "Largest size of the heap (-Xmx); unless given, MaxRAMPercentage of the machine's memory"};
Flag<double> max_ram_percentage{"MaxRAMPercentage", 25, 0, 100,
                                "Default MaxHeapSize, in percent of the machine's memory"};
Flag<double> min_ram_percentage{"MinRAMPercentage", 50, 0, 100,
                                "Default MaxHeapSize, in percent of the machine's memory, if that is under 125 MiB"};
Flag<double> initial_ram_percentage{"InitialRAMPercentage", 0, 0, 100,
                                    "Default InitialHeapSize, in percent of the machine's memory"};
Flag<Bytes> max_ram{"MaxRAM", 0_B, "The machine's memory, for the three percentages; 0 asks the system"};
Flag<Bytes> initial_heap{"InitialHeapSize", kSmallestHeap, 0_B, kLargestHeap,
                         "Heap memory committed at the start (-Xms)"};
Flag<Bytes> min_heap{"MinHeapSize", kSmallestHeap, 0_B, kLargestHeap, "Heap memory that is never given back (-Xms)"};
Flag<Bytes> soft_max_heap{
    "SoftMaxHeapSize", 0_B, 0_B, kLargestHeap,
    "Size that the policy tries to stay under; unless given, MaxHeapSize, or 90% of a default one"};

Flag<std::int64_t> concurrent_workers{"ConcGCThreads", 0, 1, kMostWorkers,
                                      "Most collector workers; unless given, a quarter of the processors"};
Flag<std::int64_t> young_workers{"ZYoungGCThreads", 0, 1, kMostWorkers,
                                 "Most workers in a young cycle; unless given, ConcGCThreads"};
Flag<std::int64_t> old_workers{"ZOldGCThreads", 0, 1, kMostWorkers,
                               "Most workers in an old cycle; unless given, ConcGCThreads"};

/// Runs again for each heap, so that tests need no command line.
void choose_heap_defaults() {
  const Bytes ram = *max_ram == 0_B ? support::physical_memory() : std::min(*max_ram, kLargestHeap * 100);
  const Bytes small_share = ram.scaled(*min_ram_percentage / 100);
  const Bytes share_of_ram =
      small_share < kUsualLeastHeap ? small_share : std::max(ram.scaled(*max_ram_percentage / 100), kUsualLeastHeap);
  const Bytes least_given = std::max(initial_heap.is_set() ? *initial_heap : 0_B, *min_heap);
  // Under a ulimit, the rest is for the heap's reservation and for the VM.
  const Bytes share_of_limit = support::process_memory_limit().value_or(kLargestHeap * 8) / 8;
  max_heap.set_default(
      std::clamp(std::max(std::min(share_of_ram, share_of_limit), least_given), kSmallestHeap, kLargestHeap)
          .rounded_up(kPageSize));
  min_heap.set_default(initial_heap.is_set() ? std::min(*initial_heap, kSmallestHeap) : kSmallestHeap);
  const Bytes initial_share = std::min(ram.scaled(*initial_ram_percentage / 100), *max_heap);
  initial_heap.set_default(std::max({*min_heap, kSmallestHeap, initial_share}));

  const Bytes max = max_heap->rounded_up(kPageSize);
  soft_max_heap.set_default(default_soft_max_heap(max, max_heap.is_set() || max_ram_percentage.is_set()));
  concurrent_workers.set_default(
      std::max({std::int64_t{default_concurrent_workers(support::processor_count(), max)},
                young_workers.is_set() ? *young_workers : 1, old_workers.is_set() ? *old_workers : 1}));
  young_workers.set_default(*concurrent_workers);
  old_workers.set_default(*concurrent_workers);
}

void check_heap_flags(support::Problems& problems) {
  choose_heap_defaults();
  const auto require_within = [&](const auto& flag, const auto& limit) {
    if (!flag.is_set() || *flag <= *limit) return;
    problems.errors.push_back(fmt::format("{} ({}) must not exceed {} ({})", flag.name(), flag.value_text(),
                                          limit.name(), limit.value_text()));
  };
  require_within(initial_heap, max_heap);
  require_within(min_heap, initial_heap.is_set() ? initial_heap : max_heap);
  require_within(soft_max_heap, max_heap);
  require_within(young_workers, concurrent_workers);
  require_within(old_workers, concurrent_workers);
}

const support::FlagCheck heap_check{check_heap_flags};

}  // namespace

HeapConfig heap_config_from_flags() {
  choose_heap_defaults();
  return {.processors = support::processor_count(),
          .concurrent_workers = int(*concurrent_workers),
          .young_workers = int(*young_workers),
          .old_workers = int(*old_workers),
          .min_heap = min_heap->rounded_up(kPageSize),
          .initial_heap = initial_heap->rounded_up(kPageSize),
          .max_heap = max_heap->rounded_up(kPageSize)};
}

Bytes soft_max_heap_from_flags() {
  choose_heap_defaults();
  return *soft_max_heap == 0_B ? max_heap->rounded_up(kPageSize) : *soft_max_heap;
}

}  // namespace gc::director
