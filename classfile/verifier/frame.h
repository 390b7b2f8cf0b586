/// What the verifier knows of the locals and the operand stack at one point of a method.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace classfile::verifier {

/// The type of one slot (JVMS 4.10.1.2). A long or a double is followed by an upper_half.
class ValueType {
public:
  enum Kind : std::uint8_t {
    top,  ///< unusable
    int_,
    float_,
    long_,
    double_,
    upper_half,
    return_address,  ///< detail: the subroutine's first bci
    null,
    object,         ///< a class, interface or array. detail: the TypeSystem's number for its name
    uninitialized,  ///< detail: the bci of the `new`
    uninitialized_this,
  };
  static constexpr std::uint32_t kMaxDetail = (1 << 24) - 1;

  constexpr ValueType(Kind kind = top, std::uint32_t detail = 0) : bits_(detail << 8 | kind) {}
  bool operator==(const ValueType&) const = default;

  Kind kind() const { return Kind(bits_ & 0xFF); }
  std::uint32_t detail() const { return bits_ >> 8; }
  bool is_wide() const { return kind() == long_ || kind() == double_; }
  bool is_reference() const { return kind() >= null; }

private:
  std::uint32_t bits_;
};

using Types = std::span<const ValueType>;

/// Locals past the end are top.
inline ValueType local_in(Types locals, std::size_t slot) { return slot < locals.size() ? locals[slot] : ValueType(); }

/// Adds one slot or two.
inline void append(std::vector<ValueType>& slots, ValueType type) {
  slots.push_back(type);
  if (type.is_wide()) slots.emplace_back(ValueType::upper_half);
}

struct FrameView {
  Types locals;
  Types stack;
  bool must_construct;  ///< in a constructor that has not yet called super() or this()
};

struct Frame {
  std::vector<ValueType> locals;
  std::vector<ValueType> stack;
  bool must_construct = false;

  FrameView view() const { return {locals, stack, must_construct}; }
  void assign(const FrameView& other) {
    locals.assign(other.locals.begin(), other.locals.end());
    stack.assign(other.stack.begin(), other.stack.end());
    must_construct = other.must_construct;
  }
};

}  // namespace classfile::verifier
