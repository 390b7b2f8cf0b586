/// Writes the instructions of a prepared graph, node by node.
///
///   rbp →  [ the thread ][ callee-saved registers ][ slots ][ arguments of helpers ]  ← rsp
///
/// Across a safepoint every reference is in its slot. A guard that fails leaves its values where they are.
#pragma once

#include <map>

#include "jit/quick/preparation.h"
#include "jit/quick/registers.h"
#include "jit/ssa/descriptions.h"

namespace jit::quick {

class Generator : private Assembler {
public:
  Generator(Graph& graph, vm::Compilation& compilation, MachineCode& code, std::span<std::uint8_t> buffer);
  /// The code may be copied anywhere. Throws Xbyak::Error if the buffer is too small.
  std::span<const std::uint8_t> run();

private:
  using Type = classfile::Type;  // and not Xbyak's
  using Held = Registers::Held;

  // generator.cpp
  void write_block(const Block& block);
  void write(const Node& node);
  void open_frame();
  void close_frame();
  void receive_parameters();
  void parameter(const Node& node);
  void tally(const Node& node);
  std::int32_t work_after(const Node& tally) const;
  /// The general register, with the width of the type.
  static Xbyak::Reg32e sized(Place reg, Type type) { return Xbyak::Reg32e(reg, is_wide(type) ? 64 : 32); }
  /// Whether an instruction on values of its type can hold it.
  static bool is_immediate(const Node* value) {
    return value->is_constant() && value->bits >= INT32_MIN && value->bits <= INT32_MAX;
  }
  static std::uint32_t immediate(const Node* value) { return static_cast<std::uint32_t>(value->bits); }

  // control_x86.cpp
  /// Sets the flags, and says for which the condition holds.
  When evaluate(Node* condition);
  When compare_operands(const Node& test);
  When compare_integers(const Node& test);
  When compare_reals(Relation relation, Place a, Place b, Type type, bool holds_if_unordered);
  void guard(const Node& node);
  Label exit_for(const Node& node);
  void write_common_exit();
  void jump(const Block& block);
  void branch(const Node& node);
  void switch_on(const Node& node);
  void return_value(const Node& node);

  // calls_x86.cpp
  /// After the thread, which is in rdi. In a call of a method the last holds that.
  static constexpr std::array<Place, 5> kArgumentRegisters{Xbyak::Operand::RSI, Xbyak::Operand::RDX,
                                                           Xbyak::Operand::RCX, Xbyak::Operand::R8, Xbyak::Operand::R9};
  RegExp extra_argument(std::int64_t number) const;
  void call_method(const Node& node);
  void call_helper(const Node& node);
  void finish_call(const Node& node, Place returned);
  /// Where a rare path saves the registers, has `call` make a call that is a safepoint, and goes on at `resume`.
  Label interruption(const Node& node, Label resume, std::function<void()> call, Place result = kNowhere);
  void note_safepoint(const Node& node, std::span<const Held> values);
  void poll(const Node& node);
  void allocate(const Node& node);
  static std::int32_t room_for_arguments(const Layout& layout);

  // memory_x86.cpp
  RegExp address_of(const Node& access);
  void load(const Node& node);
  void store(const Node& node);
  void store_slot(const Node& node, const RegExp& address);
  void update(const Node& node);
  void full_fence();
  void is_subtype(const Node& node);
  void find_itable(const Node& node);

  // arithmetic_x86.cpp
  void arithmetic(const Node& node);
  void integer_arithmetic(const Node& node);
  void shift(const Node& node);
  void divide(const Node& node);
  void divide_by_constant(const Node& node);
  void real_arithmetic(const Node& node);
  void convert(const Node& node);
  void convert_to_integer(const Node& node);
  void compare(const Node& node);
  void builtin(const Node& node);
  void real_builtin(const Node& node);
  void real_extreme(const Node& node);
  void multiply_high(const Node& node);
  /// Puts only the sign bit of that type in xmm15.
  void load_sign_mask(Type type);
  void compare_unordered(Place a, Place b, Type type);

  vm::Compilation& compilation_;
  MachineCode& code_;
  Descriptions descriptions_;
  const Layout layout_;
  const Lifetimes lifetimes_;
  Registers registers_;
  /// Whether LLVM could take over from this code.
  const bool tallies_;

  std::vector<Label> labels_;                        ///< by block id
  std::map<std::uint32_t, const Block*> shortcuts_;  ///< by id: where the blocks that have no code lead
  std::size_t next_block_ = 0;                       ///< in the layout's order
  bool falls_through_ = true;                        ///< whether the code so far can run into the next block
  std::uint32_t block_start_ = 0;
  /// An object that was allocated since the last safepoint, and so needs no store barrier.
  const Node* fresh_object_ = nullptr;

  const Label common_exit_ = new_label();
  struct LatestExit {
    const DeoptExit* description = nullptr;
    std::vector<Place> places;
    Label label = Label::none;
  } latest_exit_;
};

}  // namespace jit::quick
