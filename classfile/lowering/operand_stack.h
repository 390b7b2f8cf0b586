#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "classfile/register_code.h"

namespace classfile {

/// What a `jsr` pushes. It exists only while lowering, so it borrows a type that no value has.
constexpr Type kReturnAddress = Type::void_;

/// The operand stack as the lowering sees it: not values, but where to find them. Loading a local, pushing a constant
/// and shuffling the stack only change this picture, and emit nothing.
///
/// Each depth has a home register. Between blocks, every value is in its home; within one it may be anywhere.
class OperandStack {
public:
  struct Value {
    Type type;  ///< narrow if the value is known to be in that range
    bool is_constant = false;
    Register reg = 0;
    std::int64_t bits = 0;  ///< of a constant, or the bci of a return address
  };

  /// Instructions go to the end of `out`.
  OperandStack(const MethodInfo& method, std::vector<Instruction>& out);

  std::uint32_t register_count() const { return uses_.size(); }
  const std::vector<Register>& locals() const { return locals_; }
  Register new_register();
  std::span<const Value> values() const { return values_; }
  const Value& peek(std::size_t below_top = 0) const;

  /// Empties the stack. push_settled() and push_constant() then rebuild it.
  void start_block();
  void set_bci(std::uint32_t bci) { bci_ = bci; }

  void push_settled(Type type);
  void push_constant(Type type, std::int64_t bits);
  /// The register stays reserved until the next emit().
  Register pop(Type type);
  void drop();
  /// Appends the instruction, and pushes its result if it has one. `narrow` is what is known of the result's range.
  void emit(Instruction instruction, std::optional<Type> narrow = std::nullopt);
  /// Leaves the value on the stack. `has_handlers` is whether this method can see the exception.
  void check_cast(PoolIndex type, bool has_handlers);

  void load(Type type, std::uint32_t slot);
  void store(Type type, std::uint32_t slot);
  void increment(std::uint32_t slot, std::int32_t amount);

  // These count in slots, as the bytecodes do.
  void discard(unsigned slots);
  void duplicate(unsigned slots, unsigned skipped_slots);
  void swap();

  /// Moves every value to its home, but for the top `operands`, which the block's last instruction will pop.
  void settle(std::size_t operands = 0);

private:
  Register local(std::uint32_t slot, Type type);
  Register home(std::size_t depth);
  Register free_register(std::size_t preferred_depth);
  void push(Value value);
  void count(const Value& value, int change);
  void require_top(Type type) const;
  std::size_t values_in(unsigned slots, std::size_t below_top) const;

  void append(Instruction instruction);
  void copy(const Value& value, Register to);
  void relocate(Value& value, Register to);
  void rename(Register from, Register to);
  void vacate(Register reg);
  bool redirect_result(Register to);

  const Code& code_;
  std::vector<Instruction>& out_;
  std::uint16_t bci_ = 0;

  std::vector<Value> values_;
  unsigned slots_ = 0;
  std::vector<Register> popped_;
  /// The instruction that computed a value, as long as it could as well have put it somewhere else.
  std::optional<std::size_t> producer_;

  // Registers are handed out on first use, which keeps frames small.
  std::vector<std::uint32_t> uses_;  ///< by register: how many values and popped operands are in it
  std::vector<Register> locals_;     ///< by slot
  std::vector<Register> homes_;      ///< by depth
};

}  // namespace classfile
