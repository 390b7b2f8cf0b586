/// Stacks for fibers. They are cut from large mappings, because a process may have only 65,530 mappings.
///
/// Threads: any.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <span>

namespace vm {

/// Never unmapped, so a late write to a fiber that has ended does no harm.
struct FiberStack {
  std::span<std::byte> memory;
  std::uint32_t lock_token;
  bool has_guard_page;
  /// No Java frame has been below this since that memory was last given back. It leaves kStackReserve free.
  std::byte* reach;

  void reach_below(std::byte* lowest);
};

/// Empty if the system has no more address space to give, or four million are in use.
std::optional<FiberStack> take_fiber_stack();
void give_back_fiber_stack(const FiberStack& stack);

/// Gives back the memory of the free stacks that have not been needed for a second or more.
void cool_unwanted_stacks();

/// The part of a suspended fiber's stack that it has used and left. It goes back to the system once enough has been
/// offered after it, so a few busy fibers pay no page faults, and many parked ones waste a bounded amount.
class IdleMemory {
public:
  explicit IdleMemory(FiberStack& stack) : stack_(stack) {}

  /// From here to withdraw(), any thread may discard it, and raise FiberStack::reach.
  void offer_below(std::byte* stack_pointer);
  void withdraw();

private:
  std::size_t size() const { return std::size_t(end_ - stack_.reach); }

  FiberStack& stack_;
  std::byte* end_ = nullptr;                                ///< null unless it has been offered
  std::optional<std::list<IdleMemory*>::iterator> listed_;  ///< under the list's mutex
};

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
