#include "vm/threads/fiber_stacks.h"

#include <sys/mman.h>

#include <mutex>
#include <utility>
#include <vector>

#include "support/os_memory.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors.h"

namespace vm {
namespace {

constexpr std::size_t kStacksPerSlab = 64;
/// So many free stacks keep their memory, which saves a short-lived fiber its page faults.
constexpr std::size_t kWarmStacks = 64;
/// Leaves the rest of the lock tokens to OS threads.
constexpr std::size_t kMaxStacks = 4'000'000;
/// MADV_GUARD_INSTALL: a guard page that takes no mapping. Before Linux 6.13 it fails.
constexpr int kInstallGuard = 102;
/// Their guard pages take a quarter of the mappings that a process may have.
constexpr std::size_t kMaxProtectedStacks = 8192;

/// So that scopes may nest. A fiber is pinned inside one.
thread_local std::byte* temporary_guard_page = nullptr;

struct StackPool {
  std::mutex mutex;
  std::vector<FiberStack> warm;
  std::vector<FiberStack> cold;
  std::size_t made = 0;
};

StackPool& stack_pool() {
  static auto& pool = *new StackPool;
  return pool;
}

bool protect_page(std::byte* page, int access) { return mprotect(page, support::kOsPageSize.count(), access) == 0; }

void add_slab(StackPool& pool) {
  if (pool.made >= kMaxStacks) return;
  const std::size_t size = support::Bytes{native_stack_size(0)}.rounded_up(support::kOsPageSize).count();
  void* slab = support::map_zeroed_memory(support::Bytes{size * kStacksPerSlab});
  if (!slab) return;
  madvise(slab, size * kStacksPerSlab, MADV_NOHUGEPAGE);
  for (std::size_t index = 0; index < kStacksPerSlab; ++index) {
    std::byte* lowest = static_cast<std::byte*>(slab) + index * size;
    const bool has_guard_page = madvise(lowest, support::kOsPageSize.count(), kInstallGuard) == 0 ||
                                (pool.made < kMaxProtectedStacks && protect_page(lowest, PROT_NONE));
    pool.cold.push_back({{lowest, size}, new_lock_token(), has_guard_page});
    ++pool.made;
  }
}

}  // namespace

std::optional<FiberStack> take_fiber_stack() {
  StackPool& pool = stack_pool();
  const std::lock_guard lock(pool.mutex);
  std::vector<FiberStack>& stacks = pool.warm.empty() ? pool.cold : pool.warm;
  if (stacks.empty()) add_slab(pool);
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

GuardedStack::GuardedStack(const FiberStack* stack) {
  if (!stack || stack->has_guard_page || temporary_guard_page == stack->memory.data()) return;
  guard_page_ = stack->memory.data();
  outer_guard_page_ = std::exchange(temporary_guard_page, guard_page_);
  protect_page(guard_page_, PROT_NONE);
}

GuardedStack::~GuardedStack() {
  if (!guard_page_) return;
  protect_page(guard_page_, PROT_READ | PROT_WRITE);
  temporary_guard_page = outer_guard_page_;
}

}  // namespace vm
