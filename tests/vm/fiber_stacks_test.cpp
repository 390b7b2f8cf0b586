/// Guard pages, on a kernel that is made to look older than Linux 6.13.
#include <sys/syscall.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <cerrno>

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

}  // namespace
}  // namespace vm
