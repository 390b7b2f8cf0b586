/// The memory pools and managers that java.lang.management shows. Under the concurrent collector they have
/// the names that HotSpot gives them under generational ZGC, by which benchmark harnesses and monitors know them.
#pragma once

#include <string_view>

#include "gc/parts/journal.h"
#include "vm/core/handle.h"

namespace runtime {

/// The heap's come first, numbered as in the journal.
enum Pool : std::uint8_t { kYoungPool, kOldPool, kClassPool, kCodePool, kPoolCount };
/// The collectors come first, one for each activity in the journal.
inline constexpr std::size_t kManagerCount = gc::Journal::kActivityCount + 2;

std::string_view name_of_manager(std::size_t manager);

gc::Journal::Pool present_usage(Pool pool);

/// Each bean is made once.
vm::Handle pool_bean(vm::Thread& thread, Pool pool);
vm::Handle manager_bean(vm::Thread& thread, std::size_t manager);
/// Which one a bean stands for.
Pool pool_of(vm::Thread& thread, vm::Handle bean);
std::size_t manager_of(vm::Thread& thread, vm::Handle bean);

/// A java.lang.management.MemoryUsage.
vm::Handle new_usage(vm::Thread& thread, Pool pool, gc::Journal::Pool usage);
/// A MemoryUsage for each pool: these figures for the heap's, and the present ones for the others.
vm::Handle new_usages(vm::Thread& thread, const gc::Journal::Pools& heap_pools);

}  // namespace runtime
