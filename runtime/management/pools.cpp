/// The natives of the memory, pool and memory-manager beans.
#include "runtime/management/pools.h"

#include <algorithm>
#include <mutex>

#include "runtime/natives/table.h"
#include "support/flag.h"
#include "support/text.h"
#include "vm/classes/roots.h"
#include "vm/classes/unloading.h"
#include "vm/execution/code_cache.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using gc::Journal;

LibraryClass usage_class{"java/lang/management/MemoryUsage"};
LibraryClass pool_interface{"java/lang/management/MemoryPoolMXBean"};
LibraryClass manager_interface{"java/lang/management/MemoryManagerMXBean"};
LibraryMethod usage_constructor{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
LibraryMethod pool_constructor{"sun/management/MemoryPoolImpl", "<init>", "(Ljava/lang/String;ZJJ)V"};
LibraryMethod manager_constructor{"sun/management/MemoryManagerImpl", "<init>", "(Ljava/lang/String;)V"};
LibraryMethod collector_constructor{"sun/management/GarbageCollectorImpl", "<init>", "(Ljava/lang/String;)V"};
LibraryMethod extended_collector_constructor{"com/sun/management/internal/GarbageCollectorExtImpl", "<init>",
                                             "(Ljava/lang/String;)V"};
LibraryField<Object*> pool_name{"sun/management/MemoryPoolImpl", "name"};
LibraryField<Object*> manager_name{"sun/management/MemoryManagerImpl", "name"};

constexpr std::int64_t kUndefined = -1;

constexpr std::array<std::string_view, kPoolCount> kZgcPools{"ZGC Young Generation", "ZGC Old Generation", "Metaspace",
                                                             "CodeCache"},
    kGenerationalPools{"Young Generation", "Old Generation", "Metaspace", "CodeCache"},
    kPlainPools{"", "Heap", "Metaspace", "CodeCache"};
/// Where a collection is a pause, one bean does for both.
constexpr std::array<std::string_view, kManagerCount> kZgcManagers{"ZGC Minor Cycles",  "ZGC Minor Pauses",
                                                                   "ZGC Major Cycles",  "ZGC Major Pauses",
                                                                   "Metaspace Manager", "CodeCacheManager"},
    kGenerationalManagers{"Minor Collections", "", "Major Collections", "", "Metaspace Manager", "CodeCacheManager"},
    kPlainManagers{"", "", "Major Collections", "", "Metaspace Manager", "CodeCacheManager"};

const auto& pool_names() {
  return heap().is_concurrent() ? kZgcPools : heap().has_generations() ? kGenerationalPools : kPlainPools;
}
const auto& manager_names() {
  return heap().is_concurrent() ? kZgcManagers : heap().has_generations() ? kGenerationalManagers : kPlainManagers;
}

bool is_in_heap(Pool pool) { return pool <= kOldPool; }

Pool first_pool() { return heap().has_generations() ? kYoungPool : kOldPool; }

bool manages(std::size_t manager, Pool pool) {
  if (manager < Journal::kActivityCount) return is_in_heap(pool);
  return pool == kClassPool + manager - Journal::kActivityCount;
}

/// Of racing threads, all get the first one's bean.
Handle bean_in(Thread& thread, std::atomic<gc::Slot*>& root, support::FunctionRef<Handle()> make) {
  if (!root) {
    gc::Slot* none = nullptr;
    root.compare_exchange_strong(none, add_permanent_root(thread, *make()));
  }
  return {thread, load(thread, *root)};
}

template <class Filter>
Handle pool_beans(Thread& thread, Filter is_wanted) {
  std::vector<Handle> beans;
  for (std::size_t pool = 0; pool < kPoolCount; ++pool)
    if (!pool_names()[pool].empty() && is_wanted(Pool(pool))) beans.push_back(pool_bean(thread, Pool(pool)));
  return new_array_of(thread, pool_interface.loaded(thread), beans);
}

template <class Filter>
Handle manager_beans(Thread& thread, Filter is_wanted) {
  std::vector<Handle> beans;
  for (std::size_t manager = 0; manager < kManagerCount; ++manager)
    if (!manager_names()[manager].empty() && is_wanted(manager)) beans.push_back(manager_bean(thread, manager));
  return new_array_of(thread, manager_interface.loaded(thread), beans);
}

Handle all_pools(Thread& thread) {
  return pool_beans(thread, [](Pool) { return true; });
}
Handle all_managers(Thread& thread) {
  return manager_beans(thread, [](std::size_t) { return true; });
}
Handle pools_of_manager(Thread& thread, Handle bean) {
  return pool_beans(thread, [manager = manager_of(thread, bean)](Pool pool) { return manages(manager, pool); });
}
Handle managers_of_pool(Thread& thread, Handle bean) {
  return manager_beans(thread, [pool = pool_of(thread, bean)](std::size_t manager) { return manages(manager, pool); });
}

/// The peaks outside the heap are the most that any reading has seen.
std::mutex peak_mutex;
std::array<std::size_t, kPoolCount> peak_outside_heap;

std::int64_t initial_heap_size() {
  return support::parse_size(support::find_flag("InitialHeapSize")->value_text())->count();
}

Handle total_usage(Thread& thread, Handle /*bean*/, bool of_heap) {
  if (of_heap) {
    const gc::HeapUsage usage = heap().usage();
    return construct(thread, usage_constructor, initial_heap_size(), usage.used, usage.committed, usage.max);
  }
  const std::size_t used = present_usage(kClassPool).used + present_usage(kCodePool).used;
  return construct(thread, usage_constructor, std::int64_t{0}, used, used, kUndefined);
}

Handle pool_usage(Thread& thread, Handle bean) {
  const Pool pool = pool_of(thread, bean);
  return new_usage(thread, pool, present_usage(pool));
}

Journal::Pool peak_of(Pool pool) {
  if (is_in_heap(pool)) return heap().journal().peaks()[pool];
  present_usage(pool);
  const std::lock_guard lock(peak_mutex);
  return {peak_outside_heap[pool], peak_outside_heap[pool]};
}

Handle peak_usage(Thread& thread, Handle bean) {
  const Pool pool = pool_of(thread, bean);
  return new_usage(thread, pool, peak_of(pool));
}

void reset_peak_usage(Thread& thread, Handle bean) {
  const Pool pool = pool_of(thread, bean);
  if (is_in_heap(pool)) return heap().journal().reset_peak(Journal::PoolIndex(pool));
  const std::lock_guard lock(peak_mutex);
  peak_outside_heap[pool] = 0;
}

Handle usage_after_collection(Thread& thread, Handle bean) {
  const Pool pool = pool_of(thread, bean);
  if (!is_in_heap(pool)) return {};
  const Journal::Entry major = heap().journal().totals(Journal::kMajorCollection).latest;
  const Journal::Entry minor = heap().journal().totals(Journal::kMinorCollection).latest;
  return new_usage(thread, pool, (pool == kYoungPool && minor.end > major.end ? minor : major).after[pool]);
}

const NativeTable memory_natives{"sun/management/MemoryImpl",
                                 {
                                     {"getMemoryPools0", native_entry<all_pools>},
                                     {"getMemoryManagers0", native_entry<all_managers>},
                                     {"getMemoryUsage0", native_entry<total_usage>},
                                 }};

const NativeTable pool_natives{"sun/management/MemoryPoolImpl",
                               {
                                   {"getUsage0", native_entry<pool_usage>},
                                   {"getPeakUsage0", native_entry<peak_usage>},
                                   {"resetPeakUsage0", native_entry<reset_peak_usage>},
                                   {"getCollectionUsage0", native_entry<usage_after_collection>},
                                   {"getMemoryManagers0", native_entry<managers_of_pool>},
                               }};

const NativeTable manager_natives{"sun/management/MemoryManagerImpl",
                                  {{"getMemoryPools0", native_entry<pools_of_manager>}}};

}  // namespace

std::string_view name_of_manager(std::size_t manager) { return manager_names()[manager]; }

Journal::Pool present_usage(Pool pool) {
  if (is_in_heap(pool)) return heap().journal().pools()[pool];
  const std::size_t used = pool == kClassPool ? class_counts().metadata_bytes : code_cache().in_use();
  const std::lock_guard lock(peak_mutex);
  peak_outside_heap[pool] = std::max(peak_outside_heap[pool], used);
  return {used, used};
}

Handle pool_bean(Thread& thread, Pool pool) {
  static std::array<std::atomic<gc::Slot*>, kPoolCount> roots;
  return bean_in(thread, roots[pool], [&] {
    // Where objects are allocated is meant to fill with garbage, so a threshold on its usage would be a false alarm.
    const std::int64_t usage_threshold = pool == first_pool() ? kUndefined : 0;
    const std::int64_t collection_threshold = is_in_heap(pool) ? 0 : kUndefined;
    return construct(thread, pool_constructor, new_string(thread, pool_names()[pool]), is_in_heap(pool),
                     usage_threshold, collection_threshold);
  });
}

Handle manager_bean(Thread& thread, std::size_t manager) {
  static std::array<std::atomic<gc::Slot*>, kManagerCount> roots;
  return bean_in(thread, roots[manager], [&] {
    const bool has_extensions = Loader::boot().find_package("com/sun/management/internal") != nullptr;
    LibraryMethod& for_collector = has_extensions ? extended_collector_constructor : collector_constructor;
    return construct(thread, manager < Journal::kActivityCount ? for_collector : manager_constructor,
                     new_string(thread, manager_names()[manager]));
  });
}

Pool pool_of(Thread& thread, Handle bean) {
  return Pool(std::ranges::find(pool_names(), to_utf8(thread, pool_name.get(thread, bean))) - pool_names().begin());
}

std::size_t manager_of(Thread& thread, Handle bean) {
  return std::ranges::find(manager_names(), to_utf8(thread, manager_name.get(thread, bean))) - manager_names().begin();
}

Handle new_usage(Thread& thread, Pool pool, Journal::Pool usage) {
  const std::int64_t initial = pool == first_pool() ? initial_heap_size() : 0;
  const std::int64_t max = is_in_heap(pool) ? std::int64_t(heap().usage().max) : kUndefined;
  return construct(thread, usage_constructor, initial, usage.used, usage.committed, max);
}

Handle new_usages(Thread& thread, const Journal::Pools& heap_pools) {
  std::vector<Handle> usages;
  for (std::size_t i = first_pool(); i < kPoolCount; ++i)
    usages.push_back(new_usage(thread, Pool(i), is_in_heap(Pool(i)) ? heap_pools[i] : present_usage(Pool(i))));
  return new_array_of(thread, usage_class.loaded(thread), usages);
}

}  // namespace runtime
