#include "vm/threads/fiber_stacks.h"

#include <sys/mman.h>

#include <mutex>
#include <vector>

#include "support/os_memory.h"
#include "vm/threads/java_thread.h"

namespace vm {
namespace {

constexpr std::size_t kStacksPerSlab = 64;
/// So many free stacks keep their memory, which saves a short-lived fiber its page faults.
constexpr std::size_t kWarmStacks = 64;
/// MADV_GUARD_INSTALL: a guard page that takes no mapping. Before Linux 6.13 it fails, and only Java frames are
/// checked.
constexpr int kInstallGuard = 102;

struct StackPool {
  std::mutex mutex;
  std::vector<FiberStack> warm;
  std::vector<FiberStack> cold;
};

StackPool& stack_pool() {
  static auto& pool = *new StackPool;
  return pool;
}

void add_slab(std::vector<FiberStack>& stacks) {
  const std::size_t size = support::Bytes{native_stack_size(0)}.rounded_up(support::kOsPageSize).count();
  void* slab = support::map_zeroed_memory(support::Bytes{size * kStacksPerSlab});
  if (!slab) return;
  madvise(slab, size * kStacksPerSlab, MADV_NOHUGEPAGE);
  for (std::size_t index = 0; index < kStacksPerSlab; ++index) {
    std::byte* lowest = static_cast<std::byte*>(slab) + index * size;
    madvise(lowest, support::kOsPageSize.count(), kInstallGuard);
    stacks.push_back({{lowest, size}, Thread::new_lock_token()});
  }
}

}  // namespace

std::optional<FiberStack> take_fiber_stack() {
  StackPool& pool = stack_pool();
  const std::lock_guard lock(pool.mutex);
  std::vector<FiberStack>& stacks = pool.warm.empty() ? pool.cold : pool.warm;
  if (stacks.empty()) add_slab(stacks);
  if (stacks.empty()) return std::nullopt;
  const FiberStack stack = stacks.back();
  stacks.pop_back();
  return stack;
}

void give_back_fiber_stack(const FiberStack& stack) {
  StackPool& pool = stack_pool();
  std::unique_lock lock(pool.mutex);
  if (pool.warm.size() < kWarmStacks) return pool.warm.push_back(stack);
  lock.unlock();
  support::discard_memory(stack.memory.data(), support::Bytes{stack.memory.size()});
  lock.lock();
  pool.cold.push_back(stack);
}

}  // namespace vm
