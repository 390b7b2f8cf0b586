#include "classfile/held_locals.h"

#include <algorithm>
#include <bit>
#include <set>

namespace classfile {
namespace {

constexpr std::size_t kSetBits = 64;

/// By register: the local in the next slot, which a long or a double in this one overwrites.
std::vector<Register> upper_halves(const RegisterCode& code) {
  std::vector<Register> upper(code.register_count, kNoRegister);
  for (std::size_t slot = 0; slot + 1 < code.locals.size(); ++slot)
    if (code.locals[slot] != kNoRegister) upper[code.locals[slot]] = code.locals[slot + 1];
  return upper;
}

}  // namespace

HeldLocals::HeldLocals(const RegisterCode& code, std::span<const Type> parameters) {
  number_variables(code, parameters);
  if (!variables_.empty()) solve(code, parameters);
}

void HeldLocals::number_variables(const RegisterCode& code, std::span<const Type> parameters) {
  const std::vector<bool> is_local = code.find_locals();
  variable_of_.assign(code.register_count, kNoRegister);
  const auto add = [&](Register reg, Type type) {
    if (type != Type::reference || !is_local[reg] || variable_of_[reg] != kNoRegister) return;
    variable_of_[reg] = variables_.size();
    variables_.push_back(reg);
  };
  for (std::size_t reg = 0; reg < parameters.size(); ++reg) add(reg, parameters[reg]);
  for (const Instruction& instruction : code.instructions) add(instruction.dst, instruction.result_type());
  words_per_set_ = (variables_.size() + kSetBits - 1) / kSetBits;
}

void HeldLocals::assign(Set set, Register reg, bool is_reference) const {
  if (reg == kNoRegister || variable_of_[reg] == kNoRegister) return;
  std::uint64_t& word = set[variable_of_[reg] / kSetBits];
  const std::uint64_t mask = std::uint64_t{1} << variable_of_[reg] % kSetBits;
  word = is_reference ? word | mask : word & ~mask;
}

/// Forward dataflow with a work list. Once an instruction has been reached its set only shrinks, so it ends.
void HeldLocals::solve(const RegisterCode& code, std::span<const Type> parameters) {
  const std::vector<Register> upper = upper_halves(code);
  sets_.resize(code.instructions.size() * words_per_set_);
  const auto set_at = [&](std::uint32_t index) { return Set(sets_).subspan(index * words_per_set_, words_per_set_); };
  std::vector<bool> is_reached(code.instructions.size());
  std::set<std::uint32_t> pending;
  std::vector<std::uint64_t> held(words_per_set_);
  const auto flow_to = [&](std::uint32_t index) {
    const Set set = set_at(index);
    bool has_changed = !is_reached[index];
    for (std::size_t word = 0; word < set.size(); ++word) {
      has_changed |= (set[word] & ~held[word]) != 0;
      set[word] = is_reached[index] ? set[word] & held[word] : held[word];
    }
    is_reached[index] = true;
    if (has_changed) pending.insert(index);
  };

  for (std::size_t reg = 0; reg < parameters.size(); ++reg) assign(held, reg, parameters[reg] == Type::reference);
  flow_to(0);
  while (!pending.empty()) {
    const std::uint32_t index = pending.extract(pending.begin()).value();
    std::ranges::copy(set_at(index), held.begin());
    code.for_each_handler(index, [&](const Handler& handler) { flow_to(handler.target); });
    const Instruction& instruction = code.instructions[index];
    if (const Type result = instruction.result_type(); result != Type::void_) {
      assign(held, instruction.dst, result == Type::reference);
      if (slot_count(result) == 2) assign(held, upper[instruction.dst], false);
    }
    code.for_each_successor(index, flow_to);
  }
}

bool HeldLocals::holds(std::uint32_t index, Register reg) const {
  const Register variable = variable_of_[reg];
  return variable != kNoRegister &&
         (sets_[index * words_per_set_ + variable / kSetBits] >> variable % kSetBits & 1) != 0;
}

void HeldLocals::for_each(std::uint32_t index, support::FunctionRef<void(Register)> visit) const {
  for (std::size_t word = 0; word < words_per_set_; ++word)
    for (std::uint64_t bits = sets_[index * words_per_set_ + word]; bits != 0; bits &= bits - 1)
      visit(variables_[word * kSetBits + std::countr_zero(bits)]);
}

}  // namespace classfile
