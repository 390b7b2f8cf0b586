#include "classfile/lowering/outline.h"

#include <algorithm>

namespace classfile {
namespace {

constexpr std::size_t kMaxReturnLocals = 64;
/// Instructions visited in the search for live return addresses: a fifth of a second.
constexpr std::size_t kMaxVisits = 50'000'000;

}  // namespace

Outline::Outline(const Code& code) : flags_(code.bytes.size() + 1) {
  scan(code);
  for (const ExceptionHandler& handler : code.handlers)
    for (const std::uint16_t bci : {handler.start, handler.end, handler.target}) flags_[bci] |= kStartsBlock;
  flags_.front() |= kNormalEntry;
  flags_.back() |= kStartsInstruction | kStartsBlock;
  for (const std::uint8_t flags : flags_)
    if (flags != 0 && !(flags & kStartsInstruction)) reject_code("A jump or handler points into an instruction");
  if (has_subroutines_) find_live_returns(code);
}

void Outline::scan(const Code& code) {
  for (std::uint32_t bci = 0; bci < code.bytes.size();) {
    const Bytecode bytecode = Bytecode::decode(code.bytes, bci);
    flags_[bci] |= kStartsInstruction;
    bytecode.for_each_target(code.bytes, [&](std::uint32_t target) {
      if (target >= code.bytes.size()) reject_code("Illegal target of jump or branch");
      flags_[target] |= kStartsBlock | kNormalEntry;
    });
    bci = bytecode.next;
    if (bytecode.falls_through()) flags_[bci] |= kNormalEntry;
    if (bytecode.jumps()) flags_[bci] |= kStartsBlock;
    has_subroutines_ |= bytecode.in(Opcode::jsr, Opcode::ret);
  }
}

std::uint64_t Outline::bit_of(std::uint32_t local) const {
  const auto found = std::find(return_locals_.begin(), return_locals_.end(), local);
  return found == return_locals_.end() ? 0 : std::uint64_t{1} << (found - return_locals_.begin());
}

/// Backward dataflow, in which `ret` reads a local and a store ends its life.
void Outline::find_live_returns(const Code& code) {
  std::vector<Bytecode> bytecodes;
  for (std::uint32_t bci = 0; bci < code.bytes.size(); bci = bytecodes.back().next) {
    const Bytecode& bytecode = bytecodes.emplace_back(Bytecode::decode(code.bytes, bci));
    // So that the return addresses in locals change only between blocks.
    if (bytecode.is_store()) flags_[bytecode.next] |= kStartsBlock;
    if (bytecode.opcode != Opcode::ret || bit_of(bytecode.operand) != 0) continue;
    if (return_locals_.size() == kMaxReturnLocals) reject_code("More than 64 locals hold return addresses");
    return_locals_.push_back(bytecode.operand);
  }

  live_returns_.resize(flags_.size());
  std::size_t visits = 0;
  for (bool changed = true; changed;) {
    changed = false;
    visits += code.handlers.size() + code.bytes.size();
    const auto add = [&](std::uint32_t bci, std::uint64_t live) {
      if (++visits > kMaxVisits) reject_code("Method is too complex: too many subroutines and handlers");
      changed |= (live & ~live_returns_[bci]) != 0;
      live_returns_[bci] |= live;
    };
    for (auto bytecode = bytecodes.rbegin(); bytecode != bytecodes.rend(); ++bytecode) {
      std::uint64_t live = bytecode->falls_through() ? live_returns_[bytecode->next] : 0;
      bytecode->for_each_target(code.bytes, [&](std::uint32_t target) { live |= live_returns_[target]; });
      if (bytecode->is_store()) live &= ~bit_of(bytecode->operand);
      if (bytecode->opcode == Opcode::ret) live |= bit_of(bytecode->operand);
      add(bytecode->bci, live);
    }
    for (const ExceptionHandler& handler : code.handlers)
      if (const std::uint64_t live = live_returns_[handler.target])
        for (std::uint32_t bci = handler.start; bci < handler.end; ++bci) add(bci, live);
  }
}

}  // namespace classfile
