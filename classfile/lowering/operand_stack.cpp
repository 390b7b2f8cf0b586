#include "classfile/lowering/operand_stack.h"

#include <algorithm>

#include "classfile/bytecode.h"

namespace classfile {
namespace {

unsigned slots_of(const OperandStack::Value& value) {
  return value.type == kReturnAddress ? 1 : slot_count(value.type);
}

}  // namespace

OperandStack::OperandStack(const MethodInfo& method, std::vector<Instruction>& out)
    : code_(*method.code), out_(out), locals_(code_.max_locals, kNoRegister) {
  values_.reserve(code_.max_stack);
  homes_.reserve(code_.max_stack);
  uses_.reserve(code_.max_locals + code_.max_stack + 1);
  popped_.reserve(code_.max_stack);

  std::uint32_t slot = 0;
  if (!(method.access & kStatic)) local(slot++, Type::reference);
  for (std::string_view rest = method.descriptor.substr(1); rest.front() != ')';) {
    const Type type = type_of(take_field_descriptor(rest));
    local(slot, type);
    slot += slot_count(type);
  }
}

Register OperandStack::new_register() {
  if (uses_.size() == kNoRegister) reject_code("Method needs more than 65,535 registers");
  uses_.push_back(0);
  return uses_.size() - 1;
}

Register OperandStack::local(std::uint32_t slot, Type type) {
  if (slot + slot_count(type) > locals_.size()) reject_code("Illegal local variable number");
  if (locals_[slot] == kNoRegister) locals_[slot] = new_register();
  return locals_[slot];
}

Register OperandStack::home(std::size_t depth) {
  if (depth >= homes_.size()) homes_.resize(depth + 1, kNoRegister);
  if (homes_[depth] == kNoRegister) homes_[depth] = new_register();
  return homes_[depth];
}

Register OperandStack::free_register(std::size_t preferred_depth) {
  std::size_t depth = preferred_depth;
  while (uses_[home(depth)] != 0) ++depth;
  return home(depth);
}

void OperandStack::start_block() {
  while (!values_.empty()) drop();
  producer_.reset();
}

void OperandStack::count(const Value& value, int change) {
  if (!value.is_constant) uses_[value.reg] += change;
}

void OperandStack::push(Value value) {
  slots_ += slots_of(value);
  if (slots_ > code_.max_stack) reject_code("Operand stack overflow");
  count(value, +1);
  values_.push_back(value);
}

void OperandStack::push_settled(Type type) { push({.type = type, .reg = home(values_.size())}); }

void OperandStack::push_constant(Type type, std::int64_t bits) {
  push({.type = type, .is_constant = true, .bits = bits});
}

const OperandStack::Value& OperandStack::peek(std::size_t below_top) const {
  if (below_top >= values_.size()) reject_code("Operand stack underflow");
  return values_[values_.size() - 1 - below_top];
}

void OperandStack::require_top(Type type) const {
  if (widened(peek().type) != widened(type)) reject_code("Bad type on operand stack");
}

void OperandStack::drop() {
  slots_ -= slots_of(peek());
  count(peek(), -1);
  values_.pop_back();
}

Register OperandStack::pop(Type type) {
  require_top(type);
  if (peek().is_constant) relocate(values_.back(), free_register(values_.size() - 1));
  const Register reg = peek().reg;
  drop();
  ++uses_[reg];
  popped_.push_back(reg);
  return reg;
}

void OperandStack::append(Instruction instruction) {
  instruction.bci = bci_;
  out_.push_back(instruction);
  producer_.reset();
}

void OperandStack::emit(Instruction instruction, std::optional<Type> narrow) {
  for (const Register reg : popped_) --uses_[reg];
  popped_.clear();
  const Type result = instruction.result_type();
  if (result == Type::void_) return append(instruction);
  instruction.dst = free_register(values_.size());
  push({.type = narrow.value_or(result), .reg = instruction.dst});
  append(instruction);
  producer_ = out_.size() - 1;
}

void OperandStack::check_cast(PoolIndex type, bool has_handlers) {
  require_top(Type::reference);
  if (peek().is_constant) relocate(values_.back(), free_register(values_.size() - 1));
  const std::optional<std::size_t> producer = producer_;
  append({.op = Op::check_cast, .type = Type::reference, .a = peek().reg, .index = type});
  // If no handler can look at the locals, a value may go to its local before the cast has passed it.
  if (producer && out_[*producer].dst == peek().reg && !has_handlers) producer_ = producer;
}

void OperandStack::copy(const Value& value, Register to) {
  if (value.is_constant)
    append({.op = Op::constant, .type = widened(value.type), .dst = to, .constant = value.bits});
  else
    append({.op = Op::move, .type = widened(value.type), .dst = to, .a = value.reg});
}

void OperandStack::relocate(Value& value, Register to) {
  copy(value, to);
  count(value, -1);
  value = {.type = value.type, .reg = to};
  count(value, +1);
}

void OperandStack::rename(Register from, Register to) {
  for (auto value = values_.rbegin(); uses_[from] != 0; ++value) {
    if (value->is_constant || value->reg != from) continue;
    value->reg = to;
    --uses_[from];
    ++uses_[to];
  }
}

/// Makes `reg` safe to overwrite.
void OperandStack::vacate(Register reg) {
  if (uses_[reg] == 0) return;
  const auto user = std::find_if(values_.begin(), values_.end(),
                                 [&](const Value& value) { return !value.is_constant && value.reg == reg; });
  const Register refuge = free_register(user - values_.begin());
  copy(*user, refuge);
  rename(reg, refuge);
}

/// Has the instruction that computed the top value write it straight to `to`, if that is possible.
bool OperandStack::redirect_result(Register to) {
  const Value& value = peek();
  if (!producer_ || value.is_constant || out_[*producer_].dst != value.reg || uses_[to] != 0) return false;
  out_[*producer_].dst = to;
  for (std::size_t cast = *producer_ + 1; cast < out_.size(); ++cast) out_[cast].a = to;
  rename(value.reg, to);
  producer_.reset();
  return true;
}

void OperandStack::load(Type type, std::uint32_t slot) { push({.type = type, .reg = local(slot, type)}); }

void OperandStack::store(Type type, std::uint32_t slot) {
  const Register target = local(slot, type);
  if (type == Type::reference && peek().type == kReturnAddress) return drop();
  require_top(type);
  const bool is_there = !peek().is_constant && peek().reg == target;
  if (!is_there && !redirect_result(target)) {
    vacate(target);
    copy(peek(), target);
  }
  drop();
}

void OperandStack::increment(std::uint32_t slot, std::int32_t amount) {
  const Register target = local(slot, Type::int_);
  vacate(target);
  append({.op = Op::add_constant, .type = Type::int_, .dst = target, .a = target, .constant = amount});
}

/// How many values fill exactly `slots`, starting `below_top` values down.
std::size_t OperandStack::values_in(unsigned slots, std::size_t below_top) const {
  std::size_t values = 0;
  unsigned filled = 0;
  while (filled < slots) filled += slots_of(peek(below_top + values++));
  if (filled != slots) reject_code("Attempt to split long or double on the stack");
  return values;
}

void OperandStack::discard(unsigned slots) {
  for (std::size_t values = values_in(slots, 0); values > 0; --values) drop();
}

void OperandStack::duplicate(unsigned slots, unsigned skipped_slots) {
  const std::size_t copied = values_in(slots, 0);
  const std::size_t skipped = values_in(skipped_slots, copied);
  for (std::size_t i = 0; i < copied; ++i) push(peek(copied - 1));
  const auto copies = values_.end() - std::ptrdiff_t(copied);
  std::rotate(copies - std::ptrdiff_t(copied + skipped), copies, values_.end());
}

void OperandStack::swap() {
  values_in(1, values_in(1, 0));
  std::iter_swap(values_.end() - 1, values_.end() - 2);
}

void OperandStack::settle(std::size_t operands) {
  for (std::size_t depth = 0; depth + operands < values_.size(); ++depth) {
    Value& value = values_[depth];
    if (value.type == kReturnAddress) continue;
    const Register target = home(depth);
    if (!value.is_constant && value.reg == target) continue;
    vacate(target);
    relocate(value, target);
  }
}

}  // namespace classfile
