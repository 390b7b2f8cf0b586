#include "classfile/finals.h"

#include <algorithm>

#include "classfile/bytecode.h"
#include "classfile/error.h"

namespace classfile {
namespace {

bool is_static_final(const FieldInfo& field) { return (field.access & (kStatic | kFinal)) == (kStatic | kFinal); }

bool writes_static_final(const ClassFile& file, const Code& code) {
  for (std::uint32_t bci = 0; bci < code.bytes.size();) {
    const Bytecode bytecode = Bytecode::decode(code.bytes, bci);
    bci = bytecode.next;
    if (bytecode.opcode != Opcode::putstatic || file.pool.tag(bytecode.operand) != Tag::field) continue;
    const std::string_view name = file.pool.member(static_cast<PoolIndex>(bytecode.operand)).name;
    const auto is_it = [&](const FieldInfo& field) { return is_static_final(field) && field.name == name; };
    if (std::ranges::any_of(file.fields, is_it)) return true;
  }
  return false;
}

}  // namespace

bool may_rewrite_static_finals(const ClassFile& file) try {
  if (file.major_version >= kStrictFinalsVersion || std::ranges::none_of(file.fields, is_static_final)) return false;
  return std::ranges::any_of(file.methods, [&](const MethodInfo& method) {
    return method.code && method.name != "<clinit>" && writes_static_final(file, *method.code);
  });
} catch (const Error&) {
  return true;  // unverified code, which fails when it is first called
}

}  // namespace classfile
