/// The register allocator. It works as the code is written, one instruction at a time, and writes its own moves.
///
/// A live value is in a register, in its slot, or both. When no register is free, the value whose next use is furthest
/// gives up its own. The first path to reach a block decides where the values are there, and later paths move them so.
/// That is the second-chance binpacking of Traub, Holloway and Smith, "Quality and Speed in Linear-scan Register
/// Allocation", 1998.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "jit/quick/assembler_x86.h"
#include "jit/quick/lifetimes.h"

namespace jit::quick {

/// Those that a function must keep for its caller.
inline constexpr std::array<Place, 5> kCalleeSaved{Xbyak::Operand::RBX, Xbyak::Operand::R12, Xbyak::Operand::R13,
                                                   Xbyak::Operand::R14, Xbyak::Operand::R15};

class Registers {
public:
  Registers(const Graph& graph, const Layout& layout, const Lifetimes& lifetimes, Assembler& out);

  /// Saving them pays only in a loop that can keep values in them.
  bool uses_callee_saved() const { return uses_callee_saved_; }
  /// From rbp down: the thread, any callee-saved registers, and the slots.
  std::int32_t frame_size() const { return -slot_offset(lifetimes_.slot_count() - 1); }

  void enter(const Block& block);
  /// The moves that take the values to where `to` expects them.
  std::vector<Move> moves_for_edge(const Block& from, const Block& to);

  /// Between these two, a register that has been handed out stays as it is. Each function below may write moves, so an
  /// instruction must ask for all its registers before it sets the flags or branches.
  void begin(const Node& node) { node_ = &node; }
  void end();

  /// For reading only.
  Place use(Node* value);
  Place temporary(Type type = Type::long_);
  /// A temporary that starts with this value. It is the value's own register if this is its last use.
  Place copy_of(Node* value);
  /// Makes that register a temporary. Call it before the others.
  void claim(Place reg);
  /// The node's result is in this temporary.
  void define_in(Place reg) { define(*node_, reg); }
  void define(const Node& value, Place reg);
  /// A register for the result, which may be that of an operand.
  Place define();

  bool is_last_use(const Node* value) const;
  Source source_of(const Node* value) const;

  /// Before a call: saves the values that outlive it, and that it would lose or the collector must see.
  void save_for_call();
  /// Once its arguments are in place.
  void forget_for_call();

  struct Held {
    const Node* value;
    Place reg;  ///< or kNowhere
    Place slot;
    bool is_saved;
  };
  /// The live values. Constants give up their registers, since the collector would not update them.
  std::vector<Held> live_values();

private:
  using State = std::vector<Held>;

  std::int32_t slot_offset(std::int32_t slot) const;
  Held held(const Node* value) const;
  std::span<const Place> candidates(Type type) const;
  Place free_register(Type type) const;
  void occupy(Place reg, const Node* value);
  void vacate(Place reg);
  void save(const Node* value);
  void drop_ending(bool keeps_result);
  bool survives_call(Place reg) const;

  State state_for(const Block& from, const Block& to) const;
  void fit_to_loop(State& state, const Block& header, const Layout::Loop& loop) const;
  /// Gives the value a register that the state does not use, if that leaves `spare` of them.
  void add_register(State& state, Held& value, Place preferred, std::size_t spare) const;

  const Layout& layout_;
  const Lifetimes& lifetimes_;
  Assembler& out_;
  const bool uses_callee_saved_;
  std::vector<std::optional<State>> states_;  ///< by block id: at its start, once a path has reached it

  const Node* node_ = nullptr;
  std::vector<const Node*> live_;
  std::array<const Node*, kRegisterCount> holders_{};  ///< live values, and constants that may be used again
  std::bitset<kRegisterCount> is_busy_;                ///< handed out for this instruction
  std::vector<Place> register_of_;                     ///< by node id, like the next
  std::vector<bool> is_saved_;
};

}  // namespace jit::quick
