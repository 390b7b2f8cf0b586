#pragma once

#include <cstddef>

#include "classfile/bytecode.h"
#include "classfile/verifier/verifier.h"

namespace classfile::verifier {

/// Bounds the time and memory of one verification. The costs are products, such as handlers by stores by locals, so a
/// small class file could otherwise ask for hours and gigabytes.
class Budget {
public:
  explicit Budget(Hierarchy& hierarchy) : hierarchy_(hierarchy) {}

  /// A step is a type compared or copied: a nanosecond or two.
  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ < next_yield_) [[likely]]
      return;
    if (steps_ > kMaxSteps) reject_code("Class is too complex to verify: too many locals, branches and handlers");
    next_yield_ = steps_ + kStepsPerYield;
    hierarchy_.yield();
  }

  void start_method() { kept_ = 0; }
  /// Counts the types in the frames that are kept until the method is done.
  void keep(std::size_t types) {
    kept_ += types;
    if (kept_ > kMaxKept) reject_code("Method is too complex to verify: too many locals in too many frames");
    spend(types);
  }

  /// What decoding and applying one instruction costs.
  static constexpr std::size_t kInstructionSteps = 16;

private:
  static constexpr std::size_t kMaxSteps = 250'000'000;
  static constexpr std::size_t kMaxKept = std::size_t{16} << 20;
  static constexpr std::size_t kStepsPerYield = 10'000;

  Hierarchy& hierarchy_;
  std::size_t steps_ = 0;
  std::size_t next_yield_ = kStepsPerYield;
  std::size_t kept_ = 0;
};

}  // namespace classfile::verifier
