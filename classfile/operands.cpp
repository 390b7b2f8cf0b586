#include "classfile/operands.h"

#include <optional>

#include "classfile/parser/format_checker.h"
#include "classfile/parser/names.h"

namespace classfile {
namespace {

using enum Opcode;

void require_entry(const ConstantPool& pool, const Bytecode& instruction, Tag tag) {
  if (pool.tag(instruction.operand) != tag) reject_code("Illegal type at constant pool entry");
}

void check_local(const Code& code, const Bytecode& instruction, Type type) {
  if (instruction.operand + slot_count(type) > code.max_locals) reject_code("Illegal local variable number");
}

void check_call(const ClassFile& file, const Bytecode& call) {
  const bool may_be_interface = call.in(invokespecial, invokestatic) && file.major_version >= kJava8;
  if (call.opcode == invokedynamic)
    require_entry(file.pool, call, Tag::invoke_dynamic);
  else if (call.opcode == invokeinterface)
    require_entry(file.pool, call, Tag::interface_method);
  else if (!may_be_interface || file.pool.tag(call.operand) != Tag::interface_method)
    require_entry(file.pool, call, Tag::method);

  const NameAndType callee = callee_of(file.pool, call);
  if (callee.name.starts_with('<') && (call.opcode != invokespecial || callee.name != "<init>"))
    reject_code("Illegal call to internal method");
  const unsigned slots = call.opcode == invokeinterface ? 1 + parameter_slots(callee.descriptor).value_or(0) : 0;
  if (unsigned(call.extra) != slots << 8) reject_code("Bad operand bytes in invokeinterface or invokedynamic");
}

void check_class_operand(const ConstantPool& pool, const Bytecode& instruction) {
  require_entry(pool, instruction, Tag::class_);
  const std::size_t dimensions = pool.text(instruction.operand).find_first_not_of('[');
  if (instruction.opcode == new_ && dimensions > 0) reject_code("Illegal use of new on an array");
  if (instruction.opcode == anewarray && dimensions >= kMaxDimensions) reject_code("Array with too many dimensions");
  if (instruction.opcode == multianewarray && (instruction.extra == 0 || std::size_t(instruction.extra) > dimensions))
    reject_code("Illegal dimension in multianewarray instruction");
}

void check_constant(const ConstantPool& pool, const Bytecode& instruction) {
  const Type type = constant_type(pool, instruction.operand);
  if (type == Type::void_) reject_code("Illegal type at constant pool entry");
  if (slot_count(type) != (instruction.opcode == ldc ? 1 : 2)) reject_code("Constant of the wrong size in ldc");
}

void check_keys(const Code& code, const Bytecode& instruction) {
  std::optional<std::int32_t> previous;
  instruction.for_each_case(code.bytes, [&](std::int32_t key, std::int32_t /*target*/) {
    if (previous && *previous >= key) reject_code("Bad lookupswitch instruction");
    previous = key;
  });
}

}  // namespace

void check_operands(const ClassFile& file, const Code& code, const Bytecode& instruction) {
  if (instruction.in(iload, aload)) return check_local(code, instruction, instruction.type_from(iload));
  if (instruction.is_store()) return check_local(code, instruction, instruction.type_from(istore));
  if (instruction.in(getstatic, putfield)) return require_entry(file.pool, instruction, Tag::field);
  if (instruction.in(invokevirtual, invokedynamic)) return check_call(file, instruction);
  switch (instruction.opcode) {
    case iinc:
    case ret: return check_local(code, instruction, Type::int_);
    case ldc:
    case ldc2_w: return check_constant(file.pool, instruction);
    case lookupswitch: return check_keys(code, instruction);
    case new_:
    case anewarray:
    case multianewarray:
    case checkcast:
    case instanceof: return check_class_operand(file.pool, instruction);
    case newarray:
      if (Type(instruction.operand) < Type::boolean || Type(instruction.operand) > Type::long_)
        reject_code("Illegal primitive array type");
      return;
    default: return;
  }
}

Type constant_type(const ConstantPool& pool, PoolIndex index) {
  switch (pool.tag(index)) {
    case Tag::integer: return Type::int_;
    case Tag::float_: return Type::float_;
    case Tag::long_: return Type::long_;
    case Tag::double_: return Type::double_;
    case Tag::string:
    case Tag::class_:
    case Tag::method_type:
    case Tag::method_handle: return Type::reference;
    case Tag::dynamic: return widened(type_of(pool.dynamic(index).descriptor));
    default: return Type::void_;
  }
}

NameAndType callee_of(const ConstantPool& pool, const Bytecode& call) {
  return call.opcode == invokedynamic ? NameAndType(pool.dynamic(call.operand))
                                      : NameAndType(pool.member(call.operand));
}

}  // namespace classfile
