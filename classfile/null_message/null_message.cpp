#include "classfile/null_message.h"

#include <fmt/core.h>

#include "classfile/null_message/origins.h"

namespace classfile {
namespace {

using enum Opcode;

/// How many steps of a path such as `a.b[i].c` a message shows.
constexpr int kMaxDetail = 5;

/// What a bytecode tried to do, and where on the stack it found null.
struct Failure {
  std::string action;
  unsigned below_top = 0;
};

std::string_view element_kind(Type type) {
  return type == Type::reference ? "object" : type == Type::byte ? "byte/boolean" : keyword(type);
}

std::string class_name(const ConstantPool& pool, const MemberRef& member) {
  const std::string_view name = pool.text(member.class_index);
  return name == "java/lang/Object" ? "Object" : name == "java/lang/String" ? "String" : dotted(name);
}

std::string method_name(const ConstantPool& pool, PoolIndex index) {
  const MemberRef method = pool.member(index);
  std::string parameters;
  for (const std::string_view descriptor : Signature(method.descriptor).parameters) {
    std::string name = source_name(descriptor);
    // Stock java goes by the prefix here, and so shortens StringBuilder too.
    if (name.starts_with("java.lang.Object") || name.starts_with("java.lang.String")) name.erase(0, name.find('g') + 2);
    parameters += parameters.empty() ? name : ", " + name;
  }
  return fmt::format("{}.{}({})", class_name(pool, method), method.name, parameters);
}

std::optional<Failure> failure_of(const Bytecode& code, const ConstantPool& pool) {
  if (code.in(iaload, saload))
    return Failure{fmt::format("load from {} array", element_kind(code.type_from(iaload))), 1};
  if (code.in(iastore, sastore)) {
    const Type element = code.type_from(iastore);
    return Failure{fmt::format("store to {} array", element_kind(element)), 1 + slot_count(element)};
  }
  switch (code.opcode) {
    case arraylength: return Failure{"read the array length"};
    case athrow: return Failure{"throw exception"};
    case monitorenter: return Failure{"enter synchronized block"};
    case monitorexit: return Failure{"exit synchronized block"};
    case getfield: return Failure{fmt::format("read field \"{}\"", pool.member(code.operand).name)};
    case putfield: {
      const MemberRef field = pool.member(code.operand);
      return Failure{fmt::format("assign field \"{}\"", field.name), slot_count(type_of(field.descriptor))};
    }
    case invokevirtual:
    case invokespecial:
    case invokeinterface: {
      const MemberRef method = pool.member(code.operand);
      // This is the program making a NullPointerException of its own.
      if (method.name == "<init>") return std::nullopt;
      return Failure{fmt::format("invoke \"{}\"", method_name(pool, code.operand)), argument_slots(method.descriptor)};
    }
    default: return std::nullopt;
  }
}

/// Spells out where values on the stack came from, as source code would.
class Expressions {
public:
  Expressions(const ConstantPool& pool, const MethodInfo& method, std::uint16_t bci)
      : pool_(pool), method_(method), origins_(pool, *method.code, bci) {}

  /// The second half of the message.
  std::string cause(std::uint32_t bci, unsigned below_top) const {
    const std::optional<std::uint32_t> origin = origins_.of_slot(bci, below_top);
    if (!origin) return "";
    const std::optional<std::string> value = spell(bci, below_top, kMaxDetail);
    if (!value) return " because \"";  // stock java breaks off in the same way
    const bool is_call = decode(*origin).in(invokevirtual, invokeinterface);
    return fmt::format(" because {}\"{}\" is null", is_call ? "the return value of " : "", *value);
  }

private:
  Bytecode decode(std::uint32_t bci) const { return Bytecode::decode(method_.code->bytes, bci); }

  std::optional<std::string> spell(std::uint32_t user, unsigned below_top, int detail) const {
    const std::optional<std::uint32_t> origin = origins_.of_slot(user, below_top);
    if (!origin || detail == 0) return std::nullopt;
    const Bytecode code = decode(*origin);
    switch (code.opcode) {
      case iload:
      case aload: return local(code, !origins_.was_overwritten(user, code.operand));
      case aconst_null: return "null";
      case sipush: return std::to_string(code.operand);
      case iaload:
      case aaload:
        return fmt::format("{}[{}]", spell(code.bci, 1, detail - 1).value_or("<array>"),
                           spell(code.bci, 0, detail).value_or("..."));
      case getstatic: {
        const MemberRef field = pool_.member(code.operand);
        return fmt::format("{}.{}", class_name(pool_, field), field.name);
      }
      case getfield: {
        const std::optional<std::string> object = spell(code.bci, 0, detail - 1);
        return fmt::format("{}{}", object ? *object + "." : "", pool_.member(code.operand).name);
      }
      case invokevirtual:
      case invokespecial:
      case invokestatic:
      case invokeinterface: return method_name(pool_, code.operand);
      default: return std::nullopt;
    }
  }

  std::string local(const Bytecode& load, bool may_be_parameter) const {
    const std::uint16_t slot = load.operand;
    if (const auto name = method_.code->local_name(pool_, slot, load.bci)) return std::string(*name);
    if (may_be_parameter) {
      unsigned end = method_.access & kStatic ? 0 : 1;
      if (slot < end) return "this";
      unsigned number = 0;
      for (const std::string_view parameter : Signature(method_.descriptor).parameters) {
        end += slot_count(type_of(parameter));
        ++number;
        if (slot < end) return fmt::format("<parameter{}>", number);
      }
    }
    return fmt::format("<local{}>", slot);
  }

  const ConstantPool& pool_;
  const MethodInfo& method_;
  Origins origins_;
};

}  // namespace

std::optional<std::string> describe_null_access(const ClassFile& file, const MethodInfo& method, std::uint16_t bci) {
  if (!method.code || bci >= method.code->bytes.size()) return std::nullopt;
  const std::optional<Failure> failure = failure_of(Bytecode::decode(method.code->bytes, bci), file.pool);
  if (!failure) return std::nullopt;
  return "Cannot " + failure->action + Expressions(file.pool, method, bci).cause(bci, failure->below_top);
}

}  // namespace classfile
