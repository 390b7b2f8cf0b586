#include "classfile/lowering/operations.h"

#include <bit>

#include "classfile/operands.h"

namespace classfile {
namespace {

using enum Opcode;

/// The operation that stands `offset` places after `first`. Both instruction sets list their families in one order.
Op op_after(Op first, unsigned offset) { return Op(unsigned(first) + offset); }

PoolIndex entry(const Bytecode& code) { return code.operand; }

Type numeric_type(unsigned ordinal) {
  constexpr Type kOrder[] = {Type::int_, Type::long_, Type::float_, Type::double_};
  return kOrder[ordinal];
}

}  // namespace

void Operations::lower(const Bytecode& code, bool has_handlers) {
  if (code.in(iload, aload)) return stack_.load(code.type_from(iload), code.operand);
  if (code.is_store()) return stack_.store(code.type_from(istore), code.operand);
  if (code.in(invokevirtual, invokedynamic)) return invoke(code);
  if (code.in(getstatic, putfield)) return field(code);
  if (code.in(iadd, lxor)) return arithmetic(code);
  if (code.in(iastore, sastore)) return array_store(code.type_from(iastore));
  if (code.in(iaload, saload))
    return binary({.op = Op::array_load, .type = code.type_from(iaload)}, Type::reference, Type::int_);
  if (code.in(dup, dup2_x2)) return stack_.duplicate(1 + code.offset_from(dup) / 3, code.offset_from(dup) % 3);
  if (code.in(i2b, i2s))
    return convert(Type::int_, code.opcode == i2b ? Type::byte : code.opcode == i2c ? Type::char_ : Type::short_);
  if (code.in(i2l, d2f)) {
    // Each type converts to the three others, in order.
    const unsigned from = code.offset_from(i2l) / 3;
    const unsigned other = code.offset_from(i2l) % 3;
    return convert(numeric_type(from), numeric_type(other < from ? other : other + 1));
  }
  lower_single(code, has_handlers);
}

void Operations::lower_single(const Bytecode& code, bool has_handlers) {
  constexpr Type kReference = Type::reference;
  const auto compare = [&](Type type, int if_unordered) {
    binary({.op = Op::compare, .type = type, .constant = if_unordered}, type, type);
  };
  switch (code.opcode) {
    case aconst_null: return stack_.push_constant(kReference, 0);
    case sipush: return stack_.push_constant(Type::int_, code.operand);
    case lconst_0:
    case lconst_1: return stack_.push_constant(Type::long_, code.offset_from(lconst_0));
    case fconst_0:
    case fconst_1:
    case fconst_2:
      return stack_.push_constant(Type::float_, std::bit_cast<std::uint32_t>(float(code.offset_from(fconst_0))));
    case dconst_0:
    case dconst_1:
      return stack_.push_constant(Type::double_, std::bit_cast<std::int64_t>(double(code.offset_from(dconst_0))));
    case ldc:
    case ldc2_w: return load_constant(code);
    case pop: return stack_.discard(1);
    case pop2: return stack_.discard(2);
    case swap: return stack_.swap();
    case iinc: return stack_.increment(code.operand, code.extra);
    case lcmp: return compare(Type::long_, 0);
    case fcmpl: return compare(Type::float_, -1);
    case fcmpg: return compare(Type::float_, 1);
    case dcmpl: return compare(Type::double_, -1);
    case dcmpg: return compare(Type::double_, 1);
    case new_: return stack_.emit({.op = Op::new_object, .type = kReference, .index = entry(code)});
    case newarray:
    case anewarray: return new_array(code);
    case multianewarray: return new_multi_array(code);
    case arraylength: return unary({.op = Op::array_length, .type = Type::int_}, kReference);
    case checkcast: return stack_.check_cast(entry(code), has_handlers);
    case instanceof:
      return stack_.emit({.op = Op::instance_of, .type = kReference, .a = stack_.pop(kReference), .index = entry(code)},
                         Type::boolean);
    case monitorenter: return unary({.op = Op::monitor_enter, .type = kReference}, kReference);
    case monitorexit: return unary({.op = Op::monitor_exit, .type = kReference}, kReference);
    default: return;  // nop
  }
}

void Operations::unary(Instruction instruction, Type operand) {
  instruction.a = stack_.pop(operand);
  stack_.emit(instruction);
}

void Operations::binary(Instruction instruction, Type left, Type right) {
  instruction.b = stack_.pop(right);
  unary(instruction, left);
}

void Operations::convert(Type from, Type to) {
  stack_.emit({.op = Op::convert, .type = from, .to = to, .a = stack_.pop(from)}, to);
}

void Operations::narrow(Type type) {
  const OperandStack::Value& value = stack_.peek();
  const bool fits_all = value.type == Type::int_ && value.is_constant && (value.bits == 0 || value.bits == 1);
  if (value.type == type || fits_all) return;
  if (type != Type::boolean) return convert(Type::int_, type);
  // The mask takes no part in the method's own stack depth.
  const Register operand = stack_.pop(Type::int_);
  stack_.push_constant(Type::int_, 1);
  stack_.emit({.op = Op::and_, .type = Type::int_, .a = operand, .b = stack_.pop(Type::int_)});
}

void Operations::load_constant(const Bytecode& code) {
  const ConstantPool& pool = file_.pool;
  const PoolIndex index = code.operand;
  const Type type = constant_type(pool, index);
  if (type == Type::reference || pool.tag(index) == Tag::dynamic)
    stack_.emit({.op = Op::load_constant, .type = type, .index = index});
  else
    stack_.push_constant(type, type == Type::int_ ? std::int32_t(pool.bits(index)) : std::int64_t(pool.bits(index)));
}

void Operations::arithmetic(const Bytecode& code) {
  if (code.in(ineg, dneg)) return unary({.op = Op::negate, .type = code.type_from(ineg)}, code.type_from(ineg));
  const unsigned offset = code.offset_from(code.opcode < ineg ? iadd : ishl);
  const Op op = code.opcode < ineg ? op_after(Op::add, offset / 4) : op_after(Op::shift_left, offset / 2);
  const Type type = numeric_type(code.opcode < ineg ? offset % 4 : offset % 2);
  if ((code.opcode == iadd || code.opcode == isub) && add_constant(op)) return;
  binary({.op = op, .type = type}, type, code.in(ishl, lushr) ? Type::int_ : type);
}

/// Lowers an addition or subtraction of ints to add_constant, if an operand allows it.
bool Operations::add_constant(Op op) {
  const auto is_int_constant = [](const OperandStack::Value& value) {
    return value.is_constant && value.type == Type::int_;
  };
  if (op == Op::add && is_int_constant(stack_.peek(1))) stack_.swap();
  if (!is_int_constant(stack_.peek())) return false;
  const auto amount = std::int32_t(op == Op::add ? stack_.peek().bits : -stack_.peek().bits);
  stack_.drop();
  unary({.op = Op::add_constant, .type = Type::int_, .constant = amount}, Type::int_);
  return true;
}

void Operations::array_store(Type element) {
  binary({.op = Op::array_store, .type = element, .c = stack_.pop(element)}, Type::reference, Type::int_);
}

void Operations::field(const Bytecode& code) {
  const PoolIndex index = entry(code);
  const Type type = type_of(file_.pool.member(index).descriptor);
  switch (code.opcode) {
    case getstatic: return stack_.emit({.op = Op::get_static, .type = type, .index = index}, type);
    case putstatic: return stack_.emit({.op = Op::put_static, .type = type, .b = stack_.pop(type), .index = index});
    case getfield:
      return stack_.emit({.op = Op::get_field, .type = type, .a = stack_.pop(Type::reference), .index = index}, type);
    default: return binary({.op = Op::put_field, .type = type, .index = index}, Type::reference, type);
  }
}

/// The operands from `first` on have their types, and get their registers.
void Operations::pop_arguments(Instruction& call, std::size_t first) {
  call.constant = std::int64_t(first);
  call.argument_count = operands_.size() - first;
  for (std::size_t i = operands_.size(); i-- > first;) operands_[i].reg = stack_.pop(operands_[i].type);
}

void Operations::invoke(const Bytecode& code) {
  const std::size_t first = operands_.size();
  const auto expect = [&](Type type) { operands_.push_back({.type = widened(type)}); };
  if (code.opcode != invokestatic && code.opcode != invokedynamic) expect(Type::reference);
  std::string_view rest = callee_of(file_.pool, code).descriptor.substr(1);
  while (rest.front() != ')') expect(type_of(take_field_descriptor(rest)));

  const Type result = type_of(rest.substr(1));
  Instruction call{.op = op_after(Op::invoke_virtual, code.offset_from(invokevirtual)),
                   .type = widened(result),
                   .index = entry(code)};
  pop_arguments(call, first);
  stack_.emit(call, result);
}

void Operations::new_array(const Bytecode& code) {
  if (code.opcode == newarray) return unary({.op = Op::new_array, .type = Type(code.operand)}, Type::int_);
  unary({.op = Op::new_array, .type = Type::reference, .index = entry(code)}, Type::int_);
}

void Operations::new_multi_array(const Bytecode& code) {
  const std::size_t first = operands_.size();
  operands_.resize(first + code.extra, {.type = Type::int_});
  Instruction instruction{.op = Op::new_multi_array, .type = Type::reference, .index = entry(code)};
  pop_arguments(instruction, first);
  stack_.emit(instruction);
}

}  // namespace classfile
