#include "classfile/register_code.h"

namespace classfile {

Type Instruction::result_type() const {
  switch (op) {
    case Op::jump:
    case Op::branch:
    case Op::branch_zero:
    case Op::switch_:
    case Op::return_:
    case Op::throw_:
    case Op::put_field:
    case Op::put_static:
    case Op::array_store:
    case Op::check_cast:
    case Op::monitor_enter:
    case Op::monitor_exit: return Type::void_;
    case Op::compare:
    case Op::array_length:
    case Op::instance_of: return Type::int_;
    case Op::catch_:
    case Op::new_object:
    case Op::new_array:
    case Op::new_multi_array: return Type::reference;
    case Op::convert: return widened(to);
    default: return widened(type);
  }
}

bool Instruction::can_throw() const {
  if (op == Op::divide || op == Op::remainder) return type == Type::int_ || type == Type::long_;
  return op == Op::load_constant || op == Op::throw_ || op >= Op::get_field;
}

bool Instruction::falls_through() const {
  return op != Op::jump && op != Op::switch_ && op != Op::return_ && op != Op::throw_;
}

std::vector<bool> RegisterCode::find_locals() const {
  std::vector<bool> is_local(register_count);
  for (const Register reg : locals)
    if (reg != kNoRegister) is_local[reg] = true;
  return is_local;
}

void RegisterCode::for_each_input(const Instruction& instruction, support::FunctionRef<void(Operand)> visit) const {
  const auto reads = [&](Type a, Type b = Type::void_, Type c = Type::void_) {
    if (a != Type::void_) visit({instruction.a, a});
    if (b != Type::void_) visit({instruction.b, b});
    if (c != Type::void_) visit({instruction.c, c});
  };
  const Type type = widened(instruction.type);
  switch (instruction.op) {
    case Op::constant:
    case Op::load_constant:
    case Op::jump:
    case Op::catch_:
    case Op::get_static:
    case Op::new_object: return;
    case Op::move:
    case Op::add_constant:
    case Op::negate:
    case Op::convert:
    case Op::branch_zero:
    case Op::return_: return reads(type);
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::remainder:
    case Op::and_:
    case Op::or_:
    case Op::xor_:
    case Op::compare:
    case Op::branch: return reads(type, type);
    case Op::shift_left:
    case Op::shift_right:
    case Op::shift_right_unsigned: return reads(type, Type::int_);
    case Op::switch_:
    case Op::new_array: return reads(Type::int_);
    case Op::throw_:
    case Op::get_field:
    case Op::array_length:
    case Op::check_cast:
    case Op::instance_of:
    case Op::monitor_enter:
    case Op::monitor_exit: return reads(Type::reference);
    case Op::put_field: return reads(Type::reference, type);
    case Op::put_static: return reads(Type::void_, type);
    case Op::array_load: return reads(Type::reference, Type::int_);
    case Op::array_store: return reads(Type::reference, Type::int_, type);
    case Op::new_multi_array:
    case Op::invoke_virtual:
    case Op::invoke_special:
    case Op::invoke_static:
    case Op::invoke_interface:
    case Op::invoke_dynamic:
      for (const Operand argument : arguments(instruction)) visit(argument);
  }
}

void RegisterCode::for_each_successor(std::uint32_t index, support::FunctionRef<void(std::uint32_t)> visit) const {
  const Instruction& instruction = instructions[index];
  if (instruction.falls_through()) visit(index + 1);
  if (instruction.op == Op::jump || instruction.op == Op::branch || instruction.op == Op::branch_zero)
    visit(instruction.index);
  if (instruction.op != Op::switch_) return;
  for (const Switch::Case& entry : switches[instruction.index].cases) visit(entry.target);
  visit(switches[instruction.index].otherwise);
}

void RegisterCode::for_each_handler(std::uint32_t index, support::FunctionRef<void(const Handler&)> visit) const {
  if (!instructions[index].can_throw()) return;
  for (const Handler& handler : handlers) {
    if (index < handler.start || index >= handler.end) continue;
    visit(handler);
    if (handler.catch_type == 0) return;
  }
}

}  // namespace classfile
