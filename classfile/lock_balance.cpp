#include "classfile/lock_balance.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

namespace classfile {
namespace {

/// These two bound the work. Past them a method is only slower.
constexpr std::size_t kMaxNestedLocks = 64;
constexpr std::size_t kMaxCopiesOfLock = 4;

/// The registers that are known to hold one object.
using Copies = std::vector<Register>;

struct Locks {
  std::vector<Copies> held;  ///< the outermost first
  Copies just_moved;         ///< the two ends of the previous instruction, if that was a move

  bool operator==(const Locks&) const = default;
};

bool contains(const Copies& copies, Register reg) { return std::ranges::count(copies, reg) != 0; }

void keep_common(Copies& copies, const Copies& other) {
  std::erase_if(copies, [&](Register reg) { return !contains(other, reg); });
}

/// False if the instruction may break the rules.
bool apply(const Instruction& instruction, Locks& locks) {
  const Copies moved = std::exchange(locks.just_moved, {});
  switch (instruction.op) {
    case Op::monitor_enter:
      locks.held.push_back(contains(moved, instruction.a) ? moved : Copies{instruction.a});
      return locks.held.size() <= kMaxNestedLocks;
    case Op::monitor_exit:
      if (locks.held.empty() || !contains(locks.held.back(), instruction.a)) return false;
      locks.held.pop_back();
      return true;
    case Op::return_: return locks.held.empty();
    default: break;
  }
  if (instruction.result_type() == Type::void_) return true;
  const bool moves = instruction.op == Op::move;
  for (Copies& copies : locks.held) {
    const bool is_copy = moves && contains(copies, instruction.a);
    std::erase(copies, instruction.dst);
    if (is_copy && copies.size() < kMaxCopiesOfLock) copies.push_back(instruction.dst);
  }
  if (moves) locks.just_moved = {instruction.a, instruction.dst};
  return true;
}

}  // namespace

/// Forward dataflow with a work list. Once an instruction has been reached less and less is known there, so it ends.
bool has_balanced_locks(const RegisterCode& code) {
  const auto uses_lock = [](const Instruction& each) {
    return each.op == Op::monitor_enter || each.op == Op::monitor_exit;
  };
  if (std::ranges::none_of(code.instructions, uses_lock)) return true;

  std::vector<std::optional<Locks>> before(code.instructions.size());
  std::set<std::uint32_t> pending;
  bool is_balanced = true;
  Locks locks;
  const auto flow_to = [&](std::uint32_t index) {
    Locks merged = before[index].value_or(locks);
    is_balanced &= merged.held.size() == locks.held.size();
    if (!is_balanced) return;
    for (std::size_t depth = 0; depth < locks.held.size(); ++depth) keep_common(merged.held[depth], locks.held[depth]);
    keep_common(merged.just_moved, locks.just_moved);
    if (before[index] != merged) pending.insert(index);
    before[index] = std::move(merged);
  };

  flow_to(0);
  while (is_balanced && !pending.empty()) {
    const std::uint32_t index = pending.extract(pending.begin()).value();
    const Instruction& instruction = code.instructions[index];
    locks = before[index].value_or(Locks());
    // Releasing a lock that is known to be held cannot fail.
    if (instruction.can_throw() && instruction.op != Op::monitor_exit) {
      bool is_caught = false;
      code.for_each_handler(index, [&](const Handler& handler) {
        is_caught |= handler.catch_type == 0;
        flow_to(handler.target);
      });
      is_balanced &= is_caught || locks.held.empty();
    }
    is_balanced &= apply(instruction, locks);
    code.for_each_successor(index, flow_to);
  }
  return is_balanced;
}

}  // namespace classfile
