#pragma once

#include <cstdint>
#include <vector>

#include "classfile/bytecode.h"

namespace classfile {

/// What one scan of a method's bytecode tells about its control flow. Rejects jumps and handlers that point outside
/// the code or into the middle of an instruction.
class Outline {
public:
  explicit Outline(const Code& code);

  /// A block has one entrance, and the same handlers throughout.
  bool starts_block(std::uint32_t bci) const { return flags_[bci] & kStartsBlock; }
  /// Whether control can come here other than by an exception.
  bool has_normal_entry(std::uint32_t bci) const { return flags_[bci] & kNormalEntry; }

  bool has_subroutines() const { return has_subroutines_; }
  /// Whether the next `ret` after `bci` may use what `local` holds there. A `jsr` is assumed to come back.
  bool may_return_through(std::uint32_t local, std::uint32_t bci) const { return live_returns_[bci] & bit_of(local); }

private:
  enum Flag : std::uint8_t { kStartsInstruction = 1, kStartsBlock = 2, kNormalEntry = 4 };

  void scan(const Code& code);
  void find_live_returns(const Code& code);
  /// 0 for a local that no `ret` names.
  std::uint64_t bit_of(std::uint32_t local) const;

  std::vector<std::uint8_t> flags_;  ///< by bci, with one for the end
  bool has_subroutines_ = false;
  std::vector<std::uint32_t> return_locals_;
  std::vector<std::uint64_t> live_returns_;  ///< by bci, a set of return_locals_
};

}  // namespace classfile
