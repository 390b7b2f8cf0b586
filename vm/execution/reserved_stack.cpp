#include "vm/execution/reserved_stack.h"

#include "vm/classes/members.h"
#include "vm/execution/stack_walk.h"
#include "vm/threads/fiber.h"

namespace vm {
namespace {

/// Out of kStackReserve. HotSpot gives such methods one page.
constexpr std::size_t kCriticalReserve = std::size_t{24} << 10;
/// Critical methods are short, so every other overflow is spared a walk over the whole stack.
constexpr int kCallsToSearch = 256;

}  // namespace

bool may_use_reserved_stack(Thread& thread, std::uintptr_t lowest, const Method* callee) {
  extend_stack_limit(thread, lowest);
  if (lowest >= thread.stack_limit) return true;
  if (lowest < thread.stack_limit - kCriticalReserve) return false;
  bool is_critical = callee && callee->is_marked(classfile::kReservedStackAccess);
  int calls = 0;
  walk_stack(thread, [&](Activation activation) {
    is_critical |= activation.method->is_marked(classfile::kReservedStackAccess);
    return !is_critical && ++calls < kCallsToSearch;
  });
  return is_critical;
}

}  // namespace vm
