/// Stacks for fibers. They are cut from large mappings, because a process may have only 65,530 mappings.
///
/// Threads: any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace vm {

/// Never unmapped, so a late write to a fiber that has ended does no harm.
struct FiberStack {
  std::span<std::byte> memory;
  std::uint32_t lock_token;
  bool has_guard_page;
};

/// Empty if the system has no more address space to give, or four million are in use.
std::optional<FiberStack> take_fiber_stack();
void give_back_fiber_stack(const FiberStack& stack);

/// Java code checks the depth of the stack, and native code does not. Before Linux 6.13 a guard page costs two
/// mappings, so only some thousands of stacks have one for good, and the others for the length of this scope.
class GuardedStack {
public:
  /// Does nothing for null.
  explicit GuardedStack(const FiberStack* stack);
  ~GuardedStack();
  GuardedStack(const GuardedStack&) = delete;

private:
  std::byte* guard_page_ = nullptr;
  std::byte* outer_guard_page_ = nullptr;
};

}  // namespace vm
