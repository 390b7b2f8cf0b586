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
};

/// Empty if the system has no more address space to give.
std::optional<FiberStack> take_fiber_stack();
void give_back_fiber_stack(const FiberStack& stack);

}  // namespace vm
