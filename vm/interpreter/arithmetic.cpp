/// Handlers for the instructions that only compute.
#include <cmath>
#include <functional>
#include <limits>

#include "support/fatal.h"
#include "support/remainder.h"
#include "vm/interpreter/handlers.h"

namespace vm {
namespace {

using classfile::Instruction;
using classfile::Op;
using classfile::Type;

/// The type in which Java's T adds, multiplies and shifts left: integers wrap.
template <class T>
using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>, std::type_identity<T>>::type;

template <class T, class Operation>
Word binary(Thread* thread, Step* step, Word* r) {
  r[step->dst] = to_word<T>(Operation()(from_word<T>(r[step->a]), from_word<T>(r[step->b])));
  CONTINUE_AT(step + 1);
}

template <class From, class To, To (*Function)(From)>
Word unary(Thread* thread, Step* step, Word* r) {
  r[step->dst] = to_word(Function(from_word<From>(r[step->a])));
  CONTINUE_AT(step + 1);
}

Word move(Thread* thread, Step* step, Word* r) {
  r[step->dst] = r[step->a];
  CONTINUE_AT(step + 1);
}

Word constant(Thread* thread, Step* step, Word* r) {
  r[step->dst] = to_word(step->linked<void>());
  CONTINUE_AT(step + 1);
}

Word add_constant(Thread* thread, Step* step, Word* r) {
  r[step->dst] = from_word<std::uint32_t>(r[step->a]) + static_cast<std::uint32_t>(operand_of(step));
  CONTINUE_AT(step + 1);
}

template <class T>
T negated(T value) {
  return -value;
}

template <class T>
T shift_count(T count) {
  return count & (sizeof(T) * 8 - 1);
}
using ShiftLeft = decltype([](auto value, auto count) { return value << shift_count(count); });
using ShiftRight = decltype([](auto value, auto count) { return value >> shift_count(count); });
using FloatRemainder = decltype([](auto a, auto b) { return support::real_remainder(a, b); });

// The processor traps on MIN_VALUE / -1, where Java wraps.
using Quotient = decltype([]<class T>(T a, T b) { return b == -1 ? static_cast<T>(negated<Wrapping<T>>(a)) : a / b; });
using Remainder = decltype([]<class T>(T a, T b) { return b == -1 ? 0 : a % b; });

void fail_division(Thread& thread, Step& /*step*/, Word* /*r*/) { throw_object(thread, new_division_by_zero(thread)); }

template <class T, class Operation>
Word division(Thread* thread, Step* step, Word* r) {
  if (from_word<T>(r[step->b]) == 0) [[unlikely]]
    CONTINUE_IN(slowly<fail_division>, step);
  CONTINUE_IN((binary<T, Operation>), step);
}

template <class T>
Word compare(Thread* thread, Step* step, Word* r) {
  const T a = from_word<T>(r[step->a]);
  const T b = from_word<T>(r[step->b]);
  r[step->dst] = to_word(a < b ? -1 : a > b ? 1 : a == b ? 0 : operand_of(step));
  CONTINUE_AT(step + 1);
}

/// JVMS 2.8.3: towards zero, saturating, and 0 for NaN.
template <class From, class To>
To converted(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    using Limits = std::numeric_limits<To>;
    if (std::isnan(value)) return 0;
    if (value <= static_cast<From>(Limits::min())) return Limits::min();
    if (value >= static_cast<From>(Limits::max())) return Limits::max();
  }
  return static_cast<To>(value);
}

template <class From, class To>
constexpr StepHandler kConversion = unary<From, To, converted<From, To>>;

template <class From>
StepHandler conversion_to(Type to) {
  if constexpr (std::is_same_v<From, std::int32_t>) {
    if (to == Type::byte) return kConversion<From, std::int8_t>;
    if (to == Type::char_) return kConversion<From, char16_t>;
    if (to == Type::short_) return kConversion<From, std::int16_t>;
  }
  switch (to) {
    case Type::int_: return kConversion<From, std::int32_t>;
    case Type::long_: return kConversion<From, std::int64_t>;
    case Type::float_: return kConversion<From, float>;
    default: return kConversion<From, double>;
  }
}

template <class T>
StepHandler handler_for(const Instruction& instruction) {
  using W = Wrapping<T>;
  switch (instruction.op) {
    case Op::add: return binary<W, std::plus<>>;
    case Op::subtract: return binary<W, std::minus<>>;
    case Op::multiply: return binary<W, std::multiplies<>>;
    case Op::negate: return unary<W, W, negated<W>>;
    case Op::convert: return conversion_to<T>(instruction.to);
    case Op::compare: return compare<T>;
    default: break;
  }
  if constexpr (std::is_floating_point_v<T>) {
    return instruction.op == Op::divide ? binary<T, std::divides<>> : binary<T, FloatRemainder>;
  } else {
    switch (instruction.op) {
      case Op::divide: return division<T, Quotient>;
      case Op::remainder: return division<T, Remainder>;
      case Op::shift_left: return binary<W, ShiftLeft>;
      case Op::shift_right: return binary<T, ShiftRight>;
      case Op::shift_right_unsigned: return binary<W, ShiftRight>;
      case Op::and_: return binary<T, std::bit_and<>>;
      case Op::or_: return binary<T, std::bit_or<>>;
      case Op::xor_: return binary<T, std::bit_xor<>>;
      default: support::fatal("operation {} is not arithmetic", static_cast<int>(instruction.op));
    }
  }
}

}  // namespace

StepHandler arithmetic_handler(const Instruction& instruction) {
  if (instruction.op == Op::move) return move;
  if (instruction.op == Op::constant) return constant;
  if (instruction.op == Op::add_constant) return add_constant;
  switch (instruction.type) {
    case Type::long_: return handler_for<std::int64_t>(instruction);
    case Type::float_: return handler_for<float>(instruction);
    case Type::double_: return handler_for<double>(instruction);
    default: return handler_for<std::int32_t>(instruction);
  }
}

}  // namespace vm
