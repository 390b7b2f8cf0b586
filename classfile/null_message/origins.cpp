#include "classfile/null_message/origins.h"

#include <algorithm>

namespace classfile {
namespace {

using enum Opcode;

constexpr std::int32_t kAmbiguous = -1;
/// Later locals always count as overwritten.
constexpr std::uint32_t kTrackedLocals = 64;

/// In slots.
struct Effect {
  unsigned pops;
  unsigned pushes;
};

bool names_member(const Bytecode& code, const ConstantPool& pool) {
  const Tag tag = pool.tag(code.operand);
  if (code.in(getstatic, putfield)) return tag == Tag::field;
  return code.opcode == invokedynamic ? tag == Tag::invoke_dynamic : tag == Tag::method || tag == Tag::interface_method;
}

Effect member_effect(const Bytecode& code, const ConstantPool& pool) {
  if (code.in(getstatic, putfield)) {
    const unsigned size = slot_count(type_of(pool.member(code.operand).descriptor));
    const unsigned object = code.in(getfield, putfield);
    return code.opcode == getstatic || code.opcode == getfield ? Effect{object, size} : Effect{object + size, 0};
  }
  const std::string_view descriptor =
      code.opcode == invokedynamic ? pool.dynamic(code.operand).descriptor : pool.member(code.operand).descriptor;
  const unsigned receiver = code.opcode != invokestatic && code.opcode != invokedynamic;
  return {receiver + argument_slots(descriptor), slot_count(type_of(Signature(descriptor).result))};
}

Effect arithmetic_effect(const Bytecode& code) {
  // Up to lxor, the one-slot and two-slot types take turns.
  const unsigned size = 1 + code.offset_from(iadd) % 2;
  if (code.in(ineg, dneg)) return {size, size};
  if (code.in(ishl, lushr)) return {size + 1, size};
  if (code.opcode <= lxor) return {2 * size, size};
  constexpr Effect kFromI2l[] = {{1, 2}, {1, 1}, {1, 2}, {2, 1}, {2, 1}, {2, 2}, {1, 1}, {1, 2}, {1, 2}, {2, 1},
                                 {2, 2}, {2, 1}, {1, 1}, {1, 1}, {1, 1}, {4, 1}, {2, 1}, {2, 1}, {4, 1}, {4, 1}};
  return kFromI2l[code.offset_from(i2l)];
}

/// Not for the bytecodes that only copy or reorder slots.
Effect effect_of(const Bytecode& code, const ConstantPool& pool) {
  if (code.in(lconst_0, lconst_1) || code.in(dconst_0, dconst_1) || code.opcode == ldc2_w) return {0, 2};
  if (code.in(aconst_null, ldc)) return {0, 1};
  if (code.in(iload, aload)) return {0, slot_count(code.type_from(iload))};
  if (code.in(iaload, saload)) return {2, slot_count(code.type_from(iaload))};
  if (code.is_store()) return {slot_count(code.type_from(istore)), 0};
  if (code.in(iastore, sastore)) return {2 + slot_count(code.type_from(iastore)), 0};
  if (code.in(iadd, dcmpg) && code.opcode != iinc) return arithmetic_effect(code);
  if (code.in(getstatic, invokedynamic)) return member_effect(code, pool);
  if (code.in(if_icmpeq, if_acmpne) || code.opcode == pop2) return {2, 0};
  if (code.opcode == jsr || code.opcode == new_) return {0, 1};
  if ((code.jumps() && code.opcode != goto_) || code.in(monitorenter, monitorexit) || code.opcode == pop) return {1, 0};
  if (code.in(newarray, arraylength) || code.opcode == instanceof) return {1, 1};
  if (code.opcode == multianewarray) return {unsigned(code.extra), 1};
  return {0, 0};  // a cast leaves the value's origin as it is
}

}  // namespace

unsigned argument_slots(std::string_view method_descriptor) {
  unsigned slots = 0;
  for (const std::string_view parameter : Signature(method_descriptor).parameters)
    slots += slot_count(type_of(parameter));
  return slots;
}

Origins::Origins(const ConstantPool& pool, const Code& code, std::uint32_t goal)
    : pool_(pool), code_(code), states_(code.bytes.size()) {
  states_[0].emplace();
  for (const ExceptionHandler& handler : code.handlers) states_[handler.target] = State{.stack = {handler.target}};
  do {
    found_more_ = false;
    for (std::uint32_t bci = 0; bci < code.bytes.size();) {
      if (bci == goal && states_[goal]) return;
      const Bytecode bytecode = Bytecode::decode(code.bytes, bci);
      if (states_[bci]) step(bytecode);
      bci = bytecode.next;
    }
  } while (found_more_);
}

void Origins::step(const Bytecode& code) {
  State state = *states_[code.bci];
  if (!apply(code, state)) return;
  if (code.falls_through() && code.opcode != jsr && code.next < states_.size()) merge(code.next, state);
  code.for_each_target(code_.bytes, [&](std::uint32_t target) { merge(target, state); });
}

/// Returns false for code that makes no sense. The lowering lets that pass in a handler that nothing can reach.
bool Origins::apply(const Bytecode& code, State& state) const {
  std::vector<std::int32_t>& stack = state.stack;
  if (code.in(dup, dup2_x2)) {
    const int copied = 1 + int(code.offset_from(dup)) / 3;
    const int skipped = int(code.offset_from(dup)) % 3;
    if (std::ssize(stack) < copied + skipped) return false;
    const std::vector<std::int32_t> copies(stack.end() - copied, stack.end());
    stack.insert(stack.end() - copied - skipped, copies.begin(), copies.end());
    return true;
  }
  if (code.opcode == swap) {
    if (stack.size() < 2) return false;
    std::iter_swap(stack.end() - 1, stack.end() - 2);
  }

  if (code.in(getstatic, invokedynamic) && !names_member(code, pool_)) return false;
  const Effect effect = effect_of(code, pool_);
  if (stack.size() < effect.pops) return false;
  stack.resize(stack.size() - effect.pops);
  stack.resize(stack.size() + effect.pushes, std::int32_t(code.bci));
  if (!code.is_store()) return true;
  for (std::uint32_t slot = code.operand; slot < std::min(code.operand + effect.pops, kTrackedLocals); ++slot)
    state.stored_locals |= std::uint64_t{1} << slot;
  return true;
}

void Origins::merge(std::uint32_t bci, const State& state) {
  std::optional<State>& known = states_[bci];
  if (!known) {
    known = state;
    found_more_ = true;
    return;
  }
  for (std::size_t slot = 0; slot < std::min(known->stack.size(), state.stack.size()); ++slot)
    if (known->stack[slot] != state.stack[slot]) known->stack[slot] = kAmbiguous;
  known->stored_locals |= state.stored_locals;
}

std::optional<std::uint32_t> Origins::of_slot(std::uint32_t bci, unsigned below_top) const {
  if (!states_[bci] || below_top >= states_[bci]->stack.size()) return std::nullopt;
  const std::int32_t origin = states_[bci]->stack.rbegin()[below_top];
  return origin == kAmbiguous ? std::nullopt : std::optional<std::uint32_t>(origin);
}

bool Origins::was_overwritten(std::uint32_t bci, std::uint32_t slot) const {
  return slot >= kTrackedLocals || (states_[bci]->stored_locals >> slot & 1);
}

}  // namespace classfile
