/// Moves between registers and the frame, and the ways out to helpers that must leave the registers alone.
///
/// rdi is always the thread. r11 and xmm15 are scratch: any function here may change them. An int or a condition has
/// zeros in the upper half of its register or slot.
#pragma once

#include <map>
#include <vector>

#include "jit/ssa/graph.h"
#include "vm/baseline/assembler_x86.h"

namespace jit::quick {

using vm::baseline::Label;
using vm::baseline::When;
using Xbyak::RegExp;

/// A general register, as the processor numbers them; kFirstVector plus the number of a vector register; or, if it is
/// negative, an offset from rbp.
using Place = std::int32_t;
inline constexpr Place kFirstVector = 16;
inline constexpr Place kRegisterCount = 32;
inline constexpr Place kNowhere = kRegisterCount;

inline constexpr Place kRax = Xbyak::Operand::RAX;
inline constexpr Place kRdx = Xbyak::Operand::RDX;
inline constexpr Place kThreadRegister = Xbyak::Operand::RDI;
inline constexpr Place kScratch = Xbyak::Operand::R11;
inline constexpr Place kVectorScratch = kFirstVector + 15;
inline constexpr std::int32_t kWordSize = sizeof(vm::Word);

inline bool is_vector(Place place) { return place >= kFirstVector; }
inline Xbyak::Reg64 full(Place place) { return Xbyak::Reg64(place); }
inline Xbyak::Reg32 half(Place place) { return Xbyak::Reg32(place); }
inline Xbyak::Xmm vector(Place place) { return Xbyak::Xmm(place - kFirstVector); }

/// Where a value can be had.
struct Source {
  Place place = kNowhere;
  const Node* constant = nullptr;  ///< if it is nowhere: an Op::constant or Op::object
};

struct Move {
  Place to;
  Source from;
};

class Assembler : public vm::baseline::Assembler {
public:
  using vm::baseline::Assembler::Assembler;

  /// These three may change the flags.
  void move(Place to, Source from);
  void store_word(const RegExp& address, Source from);
  /// As if all at once. No two have the same destination.
  void move_all(std::vector<Move> moves);

  /// Reads a gc::Slot, with the barrier. The address must not use `to`.
  void load_slot(Place to, const RegExp& address);

  /// Calls a preserve_most helper with the thread, r11 and xmm15. Its result is in r11, and only the flags are lost.
  template <class Function>
  void call_preserving(Function* helper) {
    call_thunk(reinterpret_cast<std::uintptr_t>(helper));
  }
  /// After the last of those.
  void write_thunks();

  void set_if(When when, Place to);

  /// The vector registers below this one have held values.
  Place vectors_end = kFirstVector;

private:
  void copy(Place to, Place from);
  void load_constant(Place to, const Node& constant);
  /// `to` holds what a slot does. `find_slot` puts the slot's address in r11.
  void uncolour(Place to, std::function<void()> find_slot);
  void call_thunk(std::uintptr_t helper);

  std::map<std::uintptr_t, Label> thunks_;  ///< by helper
};

/// An address below or above a register.
inline RegExp at(const Xbyak::Reg64& base, std::int64_t offset) { return base + static_cast<std::size_t>(offset); }

}  // namespace jit::quick
