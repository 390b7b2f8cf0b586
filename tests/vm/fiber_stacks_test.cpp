/// Guard pages, on a kernel that is made to look older than Linux 6.13; and giving memory back.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <cerrno>
#include <deque>

#include "vm/threads/fiber_stacks.h"

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int madvise(void* address, std::size_t size, int advice) noexcept {
  constexpr int kInstallGuard = 102;
  if (advice != kInstallGuard) return static_cast<int>(syscall(SYS_madvise, address, size, advice));
  errno = EINVAL;
  return -1;
}

namespace vm {
namespace {

/// The kernel refuses to write to a guard page, without a signal.
bool is_guarded(const FiberStack& stack) { return syscall(SYS_getrandom, stack.memory.data(), 1, 0) < 0; }

TEST_CASE("the first stacks have a guard page for good, and the others while native code runs") {
  std::vector<FiberStack> stacks;
  do {
    stacks.push_back(take_fiber_stack().value_or(FiberStack()));
  } while (stacks.back().has_guard_page);
  CHECK(stacks.size() > 1000);
  CHECK(is_guarded(stacks.front()));
  {
    const GuardedStack outer(&stacks.back());
    {
      const GuardedStack inner(&stacks.back());
    }
    CHECK(is_guarded(stacks.back()));
  }
  CHECK_FALSE(is_guarded(stacks.back()));
  for (const FiberStack& stack : stacks) give_back_fiber_stack(stack);
}

bool is_resident(std::byte* page) {
  unsigned char state = 0;
  return mincore(page, 1, &state) == 0 && (state & 1) != 0;
}

TEST_CASE("suspended fibers keep the memory below their frames only until enough others have offered theirs") {
  constexpr std::size_t kDepth = 1 << 20;
  constexpr std::size_t kInUse = 32 << 10;
  std::deque<FiberStack> stacks;
  std::deque<IdleMemory> offers;
  const auto deepest = [](const FiberStack& stack) { return stack.memory.last(kDepth).data(); };
  const auto in_use = [](const FiberStack& stack) { return stack.memory.last(kInUse).data(); };
  for (int count = 0; count < 20; ++count) {
    FiberStack& stack = stacks.emplace_back(take_fiber_stack().value_or(FiberStack()));
    stack.reach_below(deepest(stack));
    *deepest(stack) = *in_use(stack) = std::byte{1};
    offers.emplace_back(stack).offer_below(in_use(stack));
    if (count == 1) offers.back().withdraw();
  }
  CHECK_FALSE(is_resident(deepest(stacks[0])));
  CHECK(stacks[0].reach > deepest(stacks[0]));
  CHECK(*in_use(stacks[0]) == std::byte{1});
  CHECK(*deepest(stacks[1]) == std::byte{1});
  CHECK(*deepest(stacks.back()) == std::byte{1});
  for (IdleMemory& offer : offers) offer.withdraw();
  for (const FiberStack& stack : stacks) give_back_fiber_stack(stack);
}

}  // namespace
}  // namespace vm
