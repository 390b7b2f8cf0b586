#include "vm/threads/fiber_stacks.h"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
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
/// And so many for a while, if they never went deep: a burst of tasks tends to be followed by another.
constexpr std::size_t kShallowWarmStacks = 8192;
constexpr std::chrono::seconds kCoolingInterval{1};
/// The fiber's own record, and some tens of frames.
constexpr std::size_t kFirstReach = 16 << 10;
constexpr std::size_t kReachStep = 8 << 10;
/// A suspended fiber keeps this much without asking, and all the others together keep kMaxIdleBytes.
constexpr std::ptrdiff_t kNegligibleIdleBytes = 12 << 10;
constexpr std::size_t kMaxIdleBytes = 8 << 20;
/// Below the stack pointer: the frames of the switch itself, also in a build for a sanitizer.
constexpr std::size_t kSwitchBytes = 2 << 10;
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
  std::size_t fewest_warm = 0;  ///< since it last cooled
  std::chrono::steady_clock::time_point last_cooled;
};

StackPool& stack_pool() {
  static auto& pool = *new StackPool;
  return pool;
}

struct IdleList {
  std::mutex mutex;
  std::list<IdleMemory*> oldest_first;
  std::size_t bytes = 0;
};

IdleList& idle_list() {
  static auto& list = *new IdleList;
  return list;
}

std::byte* start_of_page(std::byte* address) {
  return address - reinterpret_cast<std::uintptr_t>(address) % support::kOsPageSize.count();
}

std::byte* first_reach(std::span<std::byte> memory) { return memory.last(kFirstReach).data(); }

void make_cold(StackPool& pool, FiberStack stack) {
  support::discard_memory(stack.memory.data(), support::Bytes{stack.memory.size()});
  stack.reach = first_reach(stack.memory);
  const std::lock_guard lock(pool.mutex);
  pool.cold.push_back(stack);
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
    pool.cold.push_back({{lowest, size}, new_lock_token(), has_guard_page, first_reach({lowest, size})});
    ++pool.made;
  }
}

}  // namespace

void FiberStack::reach_below(std::byte* lowest) {
  reach = std::clamp(start_of_page(lowest) - kReachStep, memory.data() + kStackReserve, reach);
}

std::optional<FiberStack> take_fiber_stack() {
  StackPool& pool = stack_pool();
  const std::lock_guard lock(pool.mutex);
  std::vector<FiberStack>& stacks = pool.warm.empty() ? pool.cold : pool.warm;
  if (stacks.empty()) add_slab(pool);
  if (stacks.empty()) return std::nullopt;
  const FiberStack stack = stacks.back();
  stacks.pop_back();
  pool.fewest_warm = std::min(pool.fewest_warm, pool.warm.size());
  return stack;
}

void give_back_fiber_stack(const FiberStack& stack) {
  StackPool& pool = stack_pool();
  std::unique_lock lock(pool.mutex);
  const bool is_shallow = stack.reach >= first_reach(stack.memory);
  if (pool.warm.size() < (is_shallow ? kShallowWarmStacks : kWarmStacks)) return pool.warm.push_back(stack);
  lock.unlock();
  make_cold(pool, stack);
}

void cool_unwanted_stacks() {
  StackPool& pool = stack_pool();
  std::unique_lock lock(pool.mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now - pool.last_cooled < kCoolingInterval) return;
  // Stacks are taken from the end, so the first have lain there longest.
  const auto end = pool.warm.begin() + std::ptrdiff_t(pool.fewest_warm - std::min(pool.fewest_warm, kWarmStacks));
  const std::vector<FiberStack> unwanted(pool.warm.begin(), end);
  pool.warm.erase(pool.warm.begin(), end);
  pool.fewest_warm = pool.warm.size();
  pool.last_cooled = now;
  lock.unlock();
  for (const FiberStack& stack : unwanted) make_cold(pool, stack);
}

void IdleMemory::offer_below(std::byte* stack_pointer) {
  std::byte* end = start_of_page(stack_pointer - kSwitchBytes);
  if (end - stack_.reach <= kNegligibleIdleBytes) return;
  end_ = end;
  IdleList& list = idle_list();
  const std::lock_guard lock(list.mutex);
  listed_ = list.oldest_first.insert(list.oldest_first.end(), this);
  for (list.bytes += size(); list.bytes > kMaxIdleBytes; list.oldest_first.pop_front()) {
    IdleMemory& oldest = *list.oldest_first.front();
    std::byte* lowest = oldest.stack_.memory.data();
    support::discard_memory(lowest, support::Bytes{std::size_t(oldest.end_ - lowest)});
    list.bytes -= oldest.size();
    oldest.stack_.reach = std::min(oldest.end_, first_reach(oldest.stack_.memory));
    oldest.listed_.reset();
  }
}

void IdleMemory::withdraw() {
  if (!end_) return;
  IdleList& list = idle_list();
  const std::lock_guard lock(list.mutex);
  if (listed_) {
    list.bytes -= size();
    list.oldest_first.erase(*std::exchange(listed_, std::nullopt));
  }
  end_ = nullptr;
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
