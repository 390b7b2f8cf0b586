/// The instructions that work on the stack, the locals and arrays.
#include "classfile/verifier/effects.h"

#include <algorithm>
#include <array>

namespace classfile::verifier {
namespace {

using enum Opcode;

constexpr std::string_view kBadOperand = "Bad type on operand stack";

/// By opcode: what it pops and pushes, where that never varies. A stands for any reference. A family's effects repeat.
constexpr auto kFixedEffects = [] {
  constexpr struct {
    Opcode first;
    Opcode last;
    std::string_view effects;
  } kFamilies[] = {
      {nop, nop, ">"},
      {lconst_0, sipush, ">J >J >F >F >F >D >D >I >I"},
      {iadd, drem, "II>I JJ>J FF>F DD>D"},
      {ineg, dneg, "I>I J>J F>F D>D"},
      {ishl, lushr, "II>I JI>J"},
      {iand, lxor, "II>I JJ>J"},
      {i2l, i2s, "I>J I>F I>D J>I J>F J>D F>I F>J F>D D>I D>J D>F I>I I>I I>I"},
      {lcmp, dcmpg, "JJ>I FF>I FF>I DD>I DD>I"},
      {ifeq, ifle, "I>"},
      {if_icmpeq, if_icmple, "II>"},
      {if_acmpeq, goto_, "AA> AA> >"},
      {tableswitch, lookupswitch, "I>"},
      {monitorenter, monitorexit, "A>"},
      {ifnull, ifnonnull, "A>"},
  };
  std::array<std::string_view, std::size_t(jsr_w) + 1> table{};
  for (const auto& [first, last, effects] : kFamilies) {
    std::size_t start = 0;
    for (std::size_t opcode = std::size_t(first); opcode <= std::size_t(last); ++opcode) {
      const std::size_t end = effects.find(' ', start);
      table[opcode] = effects.substr(start, end - start);
      start = end == effects.npos ? 0 : end + 1;
    }
  }
  return table;
}();

ValueType primitive(char letter) {
  return letter == 'J'   ? ValueType::long_
         : letter == 'F' ? ValueType::float_
         : letter == 'D' ? ValueType::double_
                         : ValueType::int_;
}

ValueType primitive(Type type) { return primitive(descriptor_letter(type)); }

}  // namespace

void Effects::enter_method() {
  const MethodInfo& method = body_.method();
  start_from({});
  frame_.must_construct = method.name == "<init>" && types_.self() != types_.object();
  if (!(method.access & kStatic))
    frame_.locals.push_back(frame_.must_construct ? ValueType::uninitialized_this : types_.self());
  std::string_view rest = method.descriptor.substr(1);
  while (rest.front() != ')') append(frame_.locals, types_.of_descriptor(take_field_descriptor(rest)));
  result_ = types_.of_descriptor(rest.substr(1));
}

void Effects::start_from(const FrameView& frame) {
  body_.budget.spend(frame.locals.size() + frame.stack.size());
  frame_.assign(frame);
  locals_changed_ = true;
}

void Effects::apply(const Bytecode& instruction) {
  body_.budget.spend(Budget::kInstructionSteps);
  if (instruction.in(iload, aload)) return load(instruction.type_from(iload), instruction.operand);
  if (instruction.in(invokevirtual, invokedynamic)) return invoke(instruction);
  if (instruction.in(getstatic, putfield)) return access_field(instruction);
  if (const std::string_view effect = kFixedEffects[std::size_t(instruction.opcode)]; !effect.empty())
    return apply_fixed(effect);
  if (instruction.is_store()) return store(instruction.type_from(istore), instruction.operand);
  if (instruction.is_return()) return leave(instruction);
  if (instruction.in(dup, dup2_x2))
    return duplicate(1 + instruction.offset_from(dup) / 3, instruction.offset_from(dup) % 3);
  if (instruction.in(iaload, saload)) {
    pop(ValueType::int_);
    return push(pop_array(instruction.type_from(iaload)));
  }
  if (instruction.in(iastore, sastore)) {
    const Type element = instruction.type_from(iastore);
    pop(element == Type::reference ? types_.object() : primitive(element));
    pop(ValueType::int_);
    pop_array(element);
    return;
  }
  apply_other(instruction);
}

void Effects::apply_other(const Bytecode& instruction) {
  static constexpr std::string_view kPrimitiveArrays[] = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
  std::vector<ValueType>& stack = frame_.stack;
  switch (instruction.opcode) {
    case aconst_null: return push(ValueType::null);
    case ldc:
    case ldc2_w: return load_constant(instruction.operand);
    case Opcode::pop:
    case pop2: {
      const std::size_t slots = 1 + instruction.offset_from(Opcode::pop);
      require_whole(slots, 0);
      return stack.resize(stack.size() - slots);
    }
    case Opcode::swap:
      require_whole(1, 0);
      require_whole(1, 1);
      return std::iter_swap(stack.end() - 1, stack.end() - 2);
    case iinc:
      if (const ValueType local = local_in(frame_.locals, instruction.operand); local != ValueType::int_)
        types_.reject_type("Bad local variable type", local, "integer");
      return;
    case new_: return allocate(instruction);
    case newarray:
      pop(ValueType::int_);
      return push(types_.named(kPrimitiveArrays[instruction.operand - int(Type::boolean)]));
    case anewarray: pop(ValueType::int_); return push(types_.array_of(types_.of_class(instruction.operand)));
    case multianewarray:
      for (int dimension = 0; dimension < instruction.extra; ++dimension) pop(ValueType::int_);
      return push(types_.of_class(instruction.operand));
    case arraylength:
      if (const ValueType array = pop_reference(); array != ValueType::null && !types_.is_array(array))
        types_.reject_type(kBadOperand, array, "an array");
      return push(ValueType::int_);
    case athrow: pop(types_.throwable()); return;
    case checkcast: pop(types_.object()); return push(types_.of_class(instruction.operand));
    case instanceof: pop(types_.object()); return push(ValueType::int_);
    default: reject_code("Bad instruction\njsr and ret need a class file older than version 51");
  }
}

void Effects::push(ValueType type) {
  append(frame_.stack, type);
  if (frame_.stack.size() > body_.code().max_stack) reject_code("Operand stack overflow");
}

ValueType Effects::pop_slot() {
  if (frame_.stack.empty()) reject_code("Operand stack underflow");
  const ValueType type = frame_.stack.back();
  frame_.stack.pop_back();
  return type;
}

ValueType Effects::pop(ValueType wanted) {
  ValueType found = pop_slot();
  if (found == ValueType::upper_half) found = pop_slot();
  if (!types_.is_assignable(found, wanted)) types_.reject_type(kBadOperand, found, types_.describe(wanted));
  return found;
}

ValueType Effects::pop_reference() {
  const ValueType found = pop_slot();
  if (!found.is_reference()) types_.reject_type(kBadOperand, found, "reference type");
  return found;
}

void Effects::apply_fixed(std::string_view effect) {
  const bool pushes = effect.back() != '>';
  for (std::size_t operand = effect.size() - 1 - pushes; operand-- > 0;)
    effect[operand] == 'A' ? pop_reference() : pop(primitive(effect[operand]));
  if (pushes) push(primitive(effect.back()));
}

/// The slots must hold usable values, with no long or double cut in two.
void Effects::require_whole(std::size_t slots, std::size_t below_top) const {
  if (slots + below_top > frame_.stack.size()) reject_code("Operand stack underflow");
  const Types group = Types(frame_.stack).last(slots + below_top).first(slots);
  for (const ValueType& type : group)
    if (type == ValueType::top || group.front() == ValueType::upper_half)
      types_.reject_type(kBadOperand, type, "a whole value");
}

void Effects::duplicate(std::size_t slots, std::size_t skipped_slots) {
  require_whole(slots, 0);
  require_whole(skipped_slots, slots);
  std::vector<ValueType>& stack = frame_.stack;
  if (stack.size() + slots > body_.code().max_stack) reject_code("Operand stack overflow");
  for (std::size_t copied = 0; copied < slots; ++copied) stack.push_back(stack[stack.size() - slots]);
  const auto copies = stack.end() - std::ptrdiff_t(slots);
  if (skipped_slots > 0) std::rotate(copies - std::ptrdiff_t(slots + skipped_slots), copies, stack.end());
}

void Effects::load(Type type, std::size_t slot) {
  ValueType found = local_in(frame_.locals, slot);
  if (found.is_wide() && local_in(frame_.locals, slot + 1) != ValueType::upper_half) found = ValueType::top;
  if (type == Type::reference ? !found.is_reference() : found != primitive(type))
    types_.reject_type("Bad local variable type", found,
                       type == Type::reference ? "reference type" : types_.describe(primitive(type)));
  push(found);
}

void Effects::store(Type type, std::size_t slot) {
  const bool saves_address = !frame_.stack.empty() && frame_.stack.back().kind() == ValueType::return_address;
  const ValueType value = type != Type::reference ? pop(primitive(type)) : saves_address ? pop_slot() : pop_reference();
  std::vector<ValueType>& locals = frame_.locals;
  const std::size_t end = slot + slot_count(type);
  if (end > locals.size()) {
    body_.budget.spend(end - locals.size());
    locals.resize(end);
  }
  // Overwriting half of a long or double ruins the other half.
  if (slot > 0 && locals[slot - 1].is_wide()) locals[slot - 1] = ValueType::top;
  if (local_in(locals, end) == ValueType::upper_half) locals[end] = ValueType::top;
  locals[slot] = value;
  if (value.is_wide()) locals[slot + 1] = ValueType::upper_half;
  locals_changed_ = true;
}

void Effects::load_constant(PoolIndex index) {
  const ConstantPool& pool = body_.file.pool;
  const auto descriptor = [&]() -> std::string_view {
    switch (pool.tag(index)) {
      case Tag::integer: return "I";
      case Tag::float_: return "F";
      case Tag::long_: return "J";
      case Tag::double_: return "D";
      case Tag::string: return "Ljava/lang/String;";
      case Tag::class_: return "Ljava/lang/Class;";
      case Tag::method_type: return "Ljava/lang/invoke/MethodType;";
      case Tag::method_handle: return "Ljava/lang/invoke/MethodHandle;";
      default: return pool.dynamic(index).descriptor;
    }
  };
  push(types_.signature(index, descriptor()).front());
}

void Effects::leave(const Bytecode& instruction) {
  if (instruction.opcode == return_) {
    if (result_ != ValueType::top) reject_code("Method expects a return value");
    if (frame_.must_construct) reject_code("Constructor must call super() or this() before return");
    return;
  }
  const ValueType value =
      instruction.opcode == areturn ? pop_reference() : pop(primitive(instruction.type_from(ireturn)));
  if (result_ == ValueType::top) reject_code("Method does not expect a return value");
  if (!types_.is_assignable(value, result_)) types_.reject_type("Bad return type", value, types_.describe(result_));
}

ValueType Effects::pop_array(Type element) {
  const ValueType array = pop_reference();
  if (array == ValueType::null) return element == Type::reference ? array : primitive(element);
  const char letter = types_.is_array(array) ? types_.name(array)[1] : 'V';
  const Type found = letter == 'Z' ? Type::byte : type_of({&letter, 1});
  if (found != element) types_.reject_type(kBadOperand, array, "an array of " + std::string(keyword(element)));
  return types_.component(array);
}

}  // namespace classfile::verifier
