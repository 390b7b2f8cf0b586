// Java defines every result, so wherever the processor gives another it is spelled out here.
#include <bit>

#include "jit/quick/generator.h"
#include "support/fatal.h"

namespace jit::quick {

using Arithmetic = classfile::Op;

void Generator::arithmetic(const Node& node) {
  if (node.arithmetic == Arithmetic::convert) return convert(node);
  if (node.arithmetic == Arithmetic::compare) return compare(node);
  if (is_real(node.type)) return real_arithmetic(node);
  switch (node.arithmetic) {
    case Arithmetic::shift_left:
    case Arithmetic::shift_right:
    case Arithmetic::shift_right_unsigned: return shift(node);
    case Arithmetic::divide:
    case Arithmetic::remainder: return divide(node);
    default: return integer_arithmetic(node);
  }
}

void Generator::integer_arithmetic(const Node& node) {
  Node* a = node.inputs[0];
  Node* b = node.inputs[1];
  const bool commutes = node.arithmetic != Arithmetic::subtract;
  if (commutes && (a->is_constant() || (registers_.is_last_use(b) && !registers_.is_last_use(a)))) std::swap(a, b);
  if (node.arithmetic == Arithmetic::multiply && is_immediate(b)) {
    const Xbyak::Reg32e factor = sized(registers_.use(a), node.type);
    return imul(sized(registers_.define(), node.type), factor, static_cast<int>(b->bits));
  }

  const Place right = is_immediate(b) ? kNowhere : registers_.use(b);
  const Place result = registers_.copy_of(a);
  const Xbyak::Reg32e left = sized(result, node.type);
  const auto apply = [&](const auto& operand) {
    switch (node.arithmetic) {
      case Arithmetic::add: return add(left, operand);
      case Arithmetic::subtract: return sub(left, operand);
      case Arithmetic::and_: return and_(left, operand);
      case Arithmetic::or_: return or_(left, operand);
      default: return xor_(left, operand);
    }
  };
  if (node.arithmetic == Arithmetic::multiply) {
    imul(left, sized(right, node.type));
  } else {
    right == kNowhere ? apply(immediate(b)) : apply(sized(right, node.type));
  }
  registers_.define_in(result);
}

void Generator::shift(const Node& node) {
  const bool goes_left = node.arithmetic == Arithmetic::shift_left;
  const bool is_signed = node.arithmetic == Arithmetic::shift_right;
  if (node.inputs[1]->is_constant()) {
    const int distance = static_cast<int>(node.inputs[1]->bits & (is_wide(node.type) ? 63 : 31));
    const Place result = registers_.copy_of(node.inputs[0]);
    const Xbyak::Reg32e value = sized(result, node.type);
    goes_left ? shl(value, distance) : is_signed ? sar(value, distance) : shr(value, distance);
    return registers_.define_in(result);
  }
  const Xbyak::Reg32e value = sized(registers_.use(node.inputs[0]), node.type);
  const Xbyak::Reg32e distance = sized(registers_.use(node.inputs[1]), node.type);
  const Xbyak::Reg32e result = sized(registers_.define(), node.type);
  goes_left ? shlx(result, value, distance) : is_signed ? sarx(result, value, distance) : shrx(result, value, distance);
}

void Generator::divide(const Node& node) {
  if (node.type == Type::int_ && node.inputs[1]->is_constant() && node.inputs[1]->bits > 1)
    return divide_by_constant(node);
  registers_.claim(kRax);
  registers_.claim(kRdx);
  const Xbyak::Reg32e divisor = sized(registers_.use(node.inputs[1]), node.type);
  move(kRax, registers_.source_of(node.inputs[0]));
  // The processor traps on MIN_VALUE / -1.
  const Label done = new_label();
  cmp(divisor, -1);
  go_if(When::equal, aside([this, dividend = sized(kRax, node.type), done] {
          neg(dividend);
          xor_(edx, edx);
          go_to(done);
        }));
  is_wide(node.type) ? cqo() : cdq();
  idiv(divisor);
  bind(done);
  registers_.define_in(node.arithmetic == Arithmetic::divide ? kRax : kRdx);
}

/// Granlund and Montgomery, "Division by Invariant Integers using Multiplication", 1994.
void Generator::divide_by_constant(const Node& node) {
  const auto divisor = static_cast<std::uint64_t>(node.inputs[1]->bits);
  const int precision = 31 + std::bit_width(divisor - 1);
  const Xbyak::Reg32 dividend = half(registers_.use(node.inputs[0]));
  const Place result = registers_.temporary();
  movsxd(r11, dividend);
  mov(full(result), (std::uint64_t{1} << precision) / divisor + 1);
  imul(r11, full(result));
  sar(r11, precision);
  mov(half(result), dividend);
  shr(half(result), 31);
  add(half(result), r11d);
  if (node.arithmetic == Arithmetic::remainder) {
    imul(half(result), half(result), -static_cast<int>(divisor));
    add(half(result), dividend);
  }
  registers_.define_in(result);
}

void Generator::load_sign_mask(Type type) {
  vpcmpeqd(xmm15, xmm15, xmm15);
  type == Type::float_ ? vpslld(xmm15, xmm15, 31) : vpsllq(xmm15, xmm15, 63);
}

void Generator::compare_unordered(Place a, Place b, Type type) {
  type == Type::float_ ? vucomiss(vector(a), vector(b)) : vucomisd(vector(a), vector(b));
}

void Generator::real_arithmetic(const Node& node) {
  const Xbyak::Xmm a = vector(registers_.use(node.inputs[0]));
  const Xbyak::Xmm b = vector(registers_.use(node.inputs.back()));
  const Xbyak::Xmm result = vector(registers_.define());
  const bool is_float = node.type == Type::float_;
  switch (node.arithmetic) {
    case Arithmetic::add: return is_float ? vaddss(result, a, b) : vaddsd(result, a, b);
    case Arithmetic::subtract: return is_float ? vsubss(result, a, b) : vsubsd(result, a, b);
    case Arithmetic::multiply: return is_float ? vmulss(result, a, b) : vmulsd(result, a, b);
    case Arithmetic::divide: return is_float ? vdivss(result, a, b) : vdivsd(result, a, b);
    default: load_sign_mask(node.type); return vxorps(result, a, xmm15);
  }
}

void Generator::convert(const Node& node) {
  const Type from = node.inputs[0]->type;
  const Type to = node.access.type;
  if (is_real(from) && !is_real(to)) return convert_to_integer(node);
  const Place value = registers_.use(node.inputs[0]);
  const Place result = registers_.define();
  if (is_real(from)) {
    return to == Type::float_ ? vcvtsd2ss(vector(result), vector(value), vector(value))
                              : vcvtss2sd(vector(result), vector(value), vector(value));
  }
  if (is_real(to)) vxorps(xmm15, xmm15, xmm15);  // so that the result waits for nothing else
  switch (to) {
    case Type::float_: return vcvtsi2ss(vector(result), xmm15, sized(value, from));
    case Type::double_: return vcvtsi2sd(vector(result), xmm15, sized(value, from));
    case Type::byte: return movsx(half(result), full(value).cvt8());
    case Type::char_: return movzx(half(result), full(value).cvt16());
    case Type::short_: return movsx(half(result), full(value).cvt16());
    case Type::long_: return is_wide(from) ? move(result, {value}) : movsxd(full(result), half(value));
    default: return mov(half(result), half(value));
  }
}

/// The processor gives MIN_VALUE for all that does not fit.
void Generator::convert_to_integer(const Node& node) {
  const Type from = node.inputs[0]->type;
  const Place value = registers_.use(node.inputs[0]);
  const Xbyak::Reg32e result = sized(registers_.define(), node.type);
  const Label done = new_label();
  const auto truncate = [&](const auto& to) {
    from == Type::float_ ? vcvttss2si(to, vector(value)) : vcvttsd2si(to, vector(value));
  };
  is_wide(node.type) ? truncate(result.cvt64()) : truncate(result.cvt32());
  cmp(result, 1);
  go_if(When::overflow, aside([this, from, value, result, done] {
          vxorps(xmm15, xmm15, xmm15);
          compare_unordered(kVectorScratch, value, from);
          go_if(When::above, done);
          not_(result);
          go_if(!When::unordered, done);
          xor_(result, result);
          go_to(done);
        }));
  bind(done);
}

void Generator::compare(const Node& node) {
  const Type type = node.inputs[0]->type;
  const Place a = registers_.use(node.inputs[0]);
  const Place b = registers_.use(node.inputs[1]);
  const Place result = registers_.temporary();
  if (is_real(type)) {
    set_if(compare_reals(Relation::greater, a, b, type, node.bits > 0), result);
    set_if(compare_reals(Relation::less, a, b, type, node.bits < 0), kScratch);
  } else {
    cmp(sized(a, type), sized(b, type));
    set_if(When::greater, result);
    set_if(When::less, kScratch);
  }
  sub(half(result), r11d);
  registers_.define_in(result);
}

void Generator::builtin(const Node& node) {
  if (node.builtin == Builtin::frame_address) return mov(full(registers_.define()), rbp);
  if (node.builtin == Builtin::multiply_high || node.builtin == Builtin::unsigned_multiply_high)
    return multiply_high(node);
  if (node.builtin == Builtin::raw_bits) {
    const Place value = registers_.use(node.inputs[0]);
    const Place result = registers_.define();
    return node.type == Type::int_ ? vmovd(half(result), vector(value)) : move(result, {value});
  }
  if (is_real(node.type)) return real_builtin(node);

  const Type type = node.inputs[0]->type;
  const Xbyak::Reg32e a = sized(registers_.use(node.inputs[0]), type);
  const Xbyak::Reg32e b = sized(registers_.use(node.inputs.back()), type);
  const Place place = registers_.temporary();
  const Xbyak::Reg32e result = sized(place, type);
  mov(result, a);
  switch (node.builtin) {
    case Builtin::abs:
      neg(result);
      cmovs(result, a);
      break;
    case Builtin::min:
    case Builtin::max:
      cmp(a, b);
      node.builtin == Builtin::min ? cmovg(result, b) : cmovl(result, b);
      break;
    case Builtin::leading_zeros: lzcnt(result, a); break;
    case Builtin::trailing_zeros: tzcnt(result, a); break;
    case Builtin::bit_count: popcnt(result, a); break;
    case Builtin::reverse_bytes: bswap(result); break;
    case Builtin::sqrt:
    case Builtin::floor:
    case Builtin::ceil:
    case Builtin::rint:
    case Builtin::fma:
    case Builtin::multiply_high:
    case Builtin::unsigned_multiply_high:
    case Builtin::raw_bits:
    case Builtin::frame_address: support::fatal("a builtin has the wrong type");
  }
  registers_.define_in(place);
}

void Generator::multiply_high(const Node& node) {
  registers_.claim(kRax);
  registers_.claim(kRdx);
  const Xbyak::Reg64 factor = full(registers_.use(node.inputs[1]));
  move(kRax, registers_.source_of(node.inputs[0]));
  node.builtin == Builtin::multiply_high ? imul(factor) : mul(factor);
  registers_.define_in(kRdx);
}

void Generator::real_builtin(const Node& node) {
  const bool is_float = node.type == Type::float_;
  if (node.builtin == Builtin::min || node.builtin == Builtin::max) return real_extreme(node);
  const Xbyak::Xmm a = vector(registers_.use(node.inputs[0]));
  if (node.builtin == Builtin::fma) {
    const Xbyak::Xmm b = vector(registers_.use(node.inputs[1]));
    const Place sum = registers_.copy_of(node.inputs[2]);
    is_float ? vfmadd231ss(vector(sum), a, b) : vfmadd231sd(vector(sum), a, b);
    return registers_.define_in(sum);
  }
  const Xbyak::Xmm result = vector(registers_.define());
  if (node.builtin == Builtin::sqrt) return is_float ? vsqrtss(result, a, a) : vsqrtsd(result, a, a);
  if (node.builtin == Builtin::abs) {
    load_sign_mask(node.type);
    return vandnps(result, xmm15, a);
  }
  const std::uint8_t direction = node.builtin == Builtin::floor ? 1 : node.builtin == Builtin::ceil ? 2 : 0;
  is_float ? vroundss(result, a, a, direction) : vroundsd(result, a, a, direction);
}

/// The processor's own ignores a NaN on the left, and the sign of a zero.
void Generator::real_extreme(const Node& node) {
  const Place a = registers_.use(node.inputs[0]);
  const Place b = registers_.use(node.inputs[1]);
  const Xbyak::Xmm result = vector(registers_.define());
  const bool is_float = node.type == Type::float_;
  const bool wants_least = node.builtin == Builtin::min;
  const Label done = new_label();
  compare_unordered(a, b, node.type);
  go_if(When::equal, aside([this, result, a = vector(a), b = vector(b), is_float, wants_least, done] {
          const Label has_nan = new_label();
          go_if(When::unordered, has_nan);
          wants_least ? vorps(result, a, b) : vandps(result, a, b);
          go_to(done);
          bind(has_nan);
          is_float ? vaddss(result, a, b) : vaddsd(result, a, b);
          go_to(done);
        }));
  if (wants_least) {
    is_float ? vminss(result, vector(a), vector(b)) : vminsd(result, vector(a), vector(b));
  } else {
    is_float ? vmaxss(result, vector(a), vector(b)) : vmaxsd(result, vector(a), vector(b));
  }
  bind(done);
}

}  // namespace jit::quick
