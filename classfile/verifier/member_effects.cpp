/// The instructions that make objects, and use their fields and methods.
#include <algorithm>

#include "classfile/operands.h"
#include "classfile/verifier/effects.h"

namespace classfile::verifier {

ValueType Effects::superclass() {
  return body_.file.super_class ? types_.of_class(body_.file.super_class) : ValueType();
}

void Effects::replace(ValueType from, ValueType to) {
  body_.budget.spend(frame_.locals.size() + frame_.stack.size());
  std::replace(frame_.stack.begin(), frame_.stack.end(), from, to);
  for (ValueType& local : frame_.locals) {
    if (local != from) continue;
    local = to;
    locals_changed_ = true;
  }
}

void Effects::allocate(const Bytecode& instruction) {
  // An object from an earlier run of this instruction would be taken for initialised along with the new one.
  const ValueType made(ValueType::uninitialized, instruction.bci);
  replace(made, ValueType::top);
  push(made);
}

void Effects::access_field(const Bytecode& instruction) {
  const MemberRef field = body_.file.pool.member(instruction.operand);
  const ValueType type = types_.signature(instruction.operand, field.descriptor).front();
  if (instruction.opcode == Opcode::getstatic) return push(type);
  if (instruction.opcode != Opcode::getfield) pop(type);
  if (instruction.opcode == Opcode::putstatic) return;

  const ValueType holder = types_.of_class(field.class_index);
  if (types_.is_array(holder)) reject_code("Expecting reference to class, not to an array");
  // A constructor may set its class's own fields before it calls super(), as those of inner classes do.
  if (instruction.opcode == Opcode::putfield && holder == types_.self() && !frame_.stack.empty() &&
      frame_.stack.back() == ValueType::uninitialized_this) {
    const auto is_it = [&](const FieldInfo& own) {
      return own.name == field.name && own.descriptor == field.descriptor;
    };
    body_.budget.spend(body_.file.fields.size());
    if (std::any_of(body_.file.fields.begin(), body_.file.fields.end(), is_it)) frame_.stack.back() = holder;
  }
  check_protected(holder, field, pop(holder));
  if (instruction.opcode == Opcode::getfield) push(type);
}

bool Effects::calls_constructor(const Bytecode& instruction) const {
  return instruction.opcode == Opcode::invokespecial && body_.file.pool.member(instruction.operand).name == "<init>";
}

void Effects::invoke(const Bytecode& instruction) {
  const PoolIndex index = instruction.operand;
  const NameAndType callee = callee_of(body_.file.pool, instruction);
  const bool has_receiver = instruction.opcode != Opcode::invokestatic && instruction.opcode != Opcode::invokedynamic;
  const ValueType holder = has_receiver ? types_.of_class(body_.file.pool.member(index).class_index) : ValueType();
  const bool constructs = calls_constructor(instruction);
  if (instruction.opcode == Opcode::invokespecial && !constructs) check_special_call(index, holder);

  const Types signature = types_.signature(index, callee.descriptor);
  for (std::size_t parameter = signature.size() - 1; parameter-- > 0;) pop(signature[parameter]);
  if (constructs)
    construct(holder, callee);
  else if (instruction.opcode == Opcode::invokespecial)
    pop(types_.self());
  else if (instruction.opcode == Opcode::invokevirtual)
    check_protected(holder, callee, pop(holder));
  else if (instruction.opcode == Opcode::invokeinterface)
    pop(holder);
  if (signature.back() != ValueType::top) push(signature.back());
}

/// The method must be the class's own, a superclass's or a direct superinterface's (JVMS 4.9.2).
void Effects::check_special_call(PoolIndex index, ValueType holder) {
  if (holder == types_.self() || holder == superclass()) return;
  body_.budget.spend(body_.file.interfaces.size());
  for (const PoolIndex interface : body_.file.interfaces)
    if (holder == types_.of_class(interface)) return;
  if (!types_.is_assignable(types_.self(), holder))
    reject_code("Bad invokespecial instruction: current class isn't assignable to reference class.");
  if (body_.file.pool.tag(index) == Tag::interface_method)
    reject_code("Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
}

void Effects::construct(ValueType holder, NameAndType constructor) {
  const ValueType receiver = pop_reference();
  if (receiver == ValueType::uninitialized_this) {
    if (holder != types_.self() && holder != superclass()) reject_code("Bad <init> method call");
    frame_.must_construct = false;
    return replace(receiver, types_.self());
  }
  if (receiver.kind() != ValueType::uninitialized)
    types_.reject_type("Bad operand type when invoking <init>", receiver, "an uninitialized object");
  if (holder != types_.of_class(body_.instruction_at(receiver.detail())->operand))
    reject_code("Call to wrong <init> method");
  check_protected(holder, constructor, holder);
  replace(receiver, holder);
}

/// A class may use a protected member from another package only on objects of its own kind (JVMS 4.10.1.8).
void Effects::check_protected(ValueType holder, NameAndType member, ValueType receiver) {
  if (receiver == types_.self() || holder == types_.self() || types_.is_array(holder)) return;
  if (!hierarchy_.is_protected_elsewhere(types_.name(holder), member)) return;
  if (holder == types_.object() && member.name == "clone" && types_.is_array(receiver)) return;
  // Object passes for any interface, but not here.
  if (receiver == types_.object() || !types_.is_assignable(receiver, types_.self()))
    types_.reject_type("Bad access to protected data", receiver, types_.describe(types_.self()));
}

}  // namespace classfile::verifier
