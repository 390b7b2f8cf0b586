/// Templates for the instructions that only compute.
#include "vm/baseline/templates.h"

namespace vm::baseline {
namespace {

bool is_floating(Type type) { return type == Type::float_ || type == Type::double_; }

Xbyak::Reg32e sized(const Xbyak::Reg64& reg, Type type) {
  return Xbyak::Reg32e(reg.getIdx(), type == Type::long_ || type == Type::double_ ? 64 : 32);
}

}  // namespace

void Templates::arithmetic() {
  const Instruction& in = instruction();
  switch (in.op) {
    case Op::move: fetch(rax, in.a); return set_result(is_non_null(in.a));
    case Op::constant: mov(rax, in.constant); return set_result();
    case Op::add_constant:
      fetch(rax, in.a);
      add(eax, static_cast<std::uint32_t>(in.constant));
      return set_result();
    case Op::negate:
      fetch(rax, in.a);
      is_floating(in.type) ? btc(rax, in.type == Type::float_ ? 31 : 63) : neg(rax);
      return set_result();
    case Op::convert: return convert();
    default: return is_floating(in.type) ? float_arithmetic() : integer_arithmetic();
  }
}

void Templates::integer_arithmetic() {
  const Instruction& in = instruction();
  fetch(rcx, in.b);
  fetch(rax, in.a);
  const Xbyak::Reg32e a = sized(rax, in.type);
  const Xbyak::Reg32e b = sized(rcx, in.type);
  switch (in.op) {
    case Op::add: add(a, b); break;
    case Op::subtract: sub(a, b); break;
    case Op::multiply: imul(a, b); break;
    case Op::shift_left: shl(a, cl); break;
    case Op::shift_right: sar(a, cl); break;
    case Op::shift_right_unsigned: shr(a, cl); break;
    case Op::and_: and_(a, b); break;
    case Op::or_: or_(a, b); break;
    case Op::xor_: xor_(a, b); break;
    case Op::compare:
      cmp(a, b);
      setg(al);
      setl(cl);
      return set_sign_as_result();
    default:
      // The processor may trap on a divisor of 0 or -1.
      lea(rdx, ptr[rcx + 1]);
      cmp(sized(rdx, in.type), 2);
      go_if(When::below, exit());
      in.type == Type::long_ ? cqo() : cdq();
      idiv(b);
      if (in.op == Op::remainder) mov(rax, rdx);
  }
  set_result();
}

/// al says "greater", and cl "less".
void Templates::set_sign_as_result() {
  sub(al, cl);
  movsx(eax, al);
  set_result();
}

void Templates::float_arithmetic() {
  const Instruction& in = instruction();
  const bool is_double = in.type == Type::double_;
  if (in.op == Op::remainder) return always_exit();
  movq(xmm0, ptr[at(in.a)]);
  const Xbyak::Address b = ptr[at(in.b)];
  switch (in.op) {
    case Op::add: is_double ? addsd(xmm0, b) : addss(xmm0, b); break;
    case Op::subtract: is_double ? subsd(xmm0, b) : subss(xmm0, b); break;
    case Op::multiply: is_double ? mulsd(xmm0, b) : mulss(xmm0, b); break;
    case Op::divide: is_double ? divsd(xmm0, b) : divss(xmm0, b); break;
    default:
      is_double ? ucomisd(xmm0, b) : ucomiss(xmm0, b);
      go_if(When::unordered, exit());
      seta(al);
      setb(cl);
      return set_sign_as_result();
  }
  movq(rax, xmm0);
  set_result();
}

void Templates::convert() {
  const Type from = instruction().type;
  const Type to = instruction().to;
  fetch(rax, instruction().a);
  movq(xmm0, rax);
  if (is_floating(from) && is_floating(to)) {
    to == Type::double_ ? cvtss2sd(xmm0, xmm0) : cvtsd2ss(xmm0, xmm0);
  } else if (is_floating(from)) {
    const Xbyak::Reg32e result = sized(rax, to);
    from == Type::double_ ? cvttsd2si(result, xmm0) : cvttss2si(result, xmm0);
    // NaN and all that is out of range give the least integer, the only one from which 1 cannot be taken.
    cmp(result, 1);
    go_if(When::overflow, exit());
  } else {
    switch (to) {
      case Type::byte: movsx(eax, al); break;
      case Type::char_: movzx(eax, ax); break;
      case Type::short_: movsx(eax, ax); break;
      case Type::long_: movsxd(rax, eax); break;
      case Type::float_: cvtsi2ss(xmm0, sized(rax, from)); break;
      case Type::double_: cvtsi2sd(xmm0, sized(rax, from)); break;
      default: break;
    }
  }
  if (is_floating(to)) movq(rax, xmm0);
  set_result();
}

}  // namespace vm::baseline
