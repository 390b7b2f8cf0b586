#include "classfile/lowering/operations.h"

#include <bit>

#include "classfile/parser/format_checker.h"

namespace classfile {
namespace {

using enum Opcode;

constexpr std::size_t kMaxDimensions = 255;

/// The operation that stands `offset` places after `first`. Both instruction sets list their families in one order.
Op op_after(Op first, unsigned offset) { return Op(unsigned(first) + offset); }

Type numeric_type(unsigned ordinal) {
  constexpr Type kOrder[] = {Type::int_, Type::long_, Type::float_, Type::double_};
  return kOrder[ordinal];
}

std::size_t dimensions_of(std::string_view class_name) { return class_name.find_first_not_of('['); }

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
    case new_:
      if (file_.pool.text(entry(code, Tag::class_)).starts_with('[')) reject_code("Illegal use of new on an array");
      return stack_.emit({.op = Op::new_object, .type = kReference, .index = entry(code, Tag::class_)});
    case newarray:
    case anewarray: return new_array(code);
    case multianewarray: return new_multi_array(code);
    case arraylength: return unary({.op = Op::array_length, .type = Type::int_}, kReference);
    case checkcast: return stack_.check_cast(entry(code, Tag::class_), has_handlers);
    case instanceof:
      return stack_.emit(
          {.op = Op::instance_of, .type = kReference, .a = stack_.pop(kReference), .index = entry(code, Tag::class_)},
          Type::boolean);
    case monitorenter: return unary({.op = Op::monitor_enter, .type = kReference}, kReference);
    case monitorexit: return unary({.op = Op::monitor_exit, .type = kReference}, kReference);
    default: return;  // nop
  }
}

PoolIndex Operations::entry(const Bytecode& code, Tag tag) const {
  if (file_.pool.tag(code.operand) != tag) reject_code("Illegal type at constant pool entry");
  return code.operand;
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
  const auto resolve = [&](Type type) {
    stack_.emit({.op = Op::load_constant, .type = widened(type), .index = index});
  };
  switch (pool.tag(index)) {
    case Tag::integer: stack_.push_constant(Type::int_, std::int32_t(pool.bits(index))); break;
    case Tag::float_: stack_.push_constant(Type::float_, std::int64_t(pool.bits(index))); break;
    case Tag::long_: stack_.push_constant(Type::long_, std::int64_t(pool.bits(index))); break;
    case Tag::double_: stack_.push_constant(Type::double_, std::int64_t(pool.bits(index))); break;
    case Tag::string:
    case Tag::class_:
    case Tag::method_type:
    case Tag::method_handle: resolve(Type::reference); break;
    case Tag::dynamic: resolve(type_of(pool.dynamic(index).descriptor)); break;
    default: reject_code("Illegal type at constant pool entry");
  }
  if (slot_count(stack_.peek().type) != (code.opcode == ldc ? 1 : 2)) reject_code("Constant of the wrong size in ldc");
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
  const PoolIndex index = entry(code, Tag::field);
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
  const bool may_be_interface = code.in(invokespecial, invokestatic) && file_.major_version >= kJava8;
  Tag tag = code.opcode == invokedynamic ? Tag::invoke_dynamic : Tag::method;
  if (code.opcode == invokeinterface || (may_be_interface && file_.pool.tag(code.operand) == Tag::interface_method))
    tag = Tag::interface_method;
  const PoolIndex index = entry(code, tag);
  const NameAndType callee =
      tag == Tag::invoke_dynamic ? NameAndType(file_.pool.dynamic(index)) : NameAndType(file_.pool.member(index));
  if (callee.name.starts_with('<') && (code.opcode != invokespecial || callee.name != "<init>"))
    reject_code("Illegal call to internal method");

  const std::size_t first = operands_.size();
  unsigned slots = 0;
  const auto expect = [&](Type type) {
    operands_.push_back({.type = widened(type)});
    slots += slot_count(type);
  };
  if (code.opcode != invokestatic && code.opcode != invokedynamic) expect(Type::reference);
  std::string_view rest = callee.descriptor.substr(1);
  while (rest.front() != ')') expect(type_of(take_field_descriptor(rest)));
  if (unsigned(code.extra) != (code.opcode == invokeinterface ? slots << 8 : 0))
    reject_code("Bad operand bytes in invokeinterface or invokedynamic");

  const Type result = type_of(rest.substr(1));
  Instruction call{
      .op = op_after(Op::invoke_virtual, code.offset_from(invokevirtual)), .type = widened(result), .index = index};
  pop_arguments(call, first);
  stack_.emit(call, result);
}

void Operations::new_array(const Bytecode& code) {
  if (code.opcode == newarray) {
    const Type element = Type(code.operand);
    if (element < Type::boolean || element > Type::long_) reject_code("Illegal primitive array type");
    return unary({.op = Op::new_array, .type = element}, Type::int_);
  }
  const PoolIndex element = entry(code, Tag::class_);
  if (dimensions_of(file_.pool.text(element)) >= kMaxDimensions) reject_code("Array with too many dimensions");
  unary({.op = Op::new_array, .type = Type::reference, .index = element}, Type::int_);
}

void Operations::new_multi_array(const Bytecode& code) {
  const PoolIndex array = entry(code, Tag::class_);
  const std::size_t lengths = code.extra;
  if (lengths == 0 || lengths > dimensions_of(file_.pool.text(array)))
    reject_code("Illegal dimension in multianewarray instruction");
  const std::size_t first = operands_.size();
  operands_.resize(first + lengths, {.type = Type::int_});
  Instruction instruction{.op = Op::new_multi_array, .type = Type::reference, .index = array};
  pop_arguments(instruction, first);
  stack_.emit(instruction);
}

}  // namespace classfile
