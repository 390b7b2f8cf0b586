/// The class parser, the verifier and the lowering. What the verifier passes must also be safe in register form.
#include "classfile/class_file.h"

#include <algorithm>
#include <optional>

#include "classfile/error.h"
#include "classfile/liveness.h"
#include "classfile/register_code.h"
#include "support/fatal.h"
#include "tests/classfile/lenient_hierarchy.h"
#include "tests/fuzz/target.h"

namespace {

using namespace classfile;

bool is_verified(const ClassFile& file) {
  test::LenientHierarchy hierarchy(file);
  try {
    verifier::verify(file, hierarchy);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Liveness runs backwards from each read, so it is a second opinion on the verifier: a register that is read as the
/// wrong type shows as live with that type where it is written, or at the method's entry.
void check_registers(const MethodInfo& method, const RegisterCode& code) {
  std::vector<Type> parameters(method.access & kStatic ? 0 : 1, Type::reference);
  for (const std::string_view parameter : Signature(method.descriptor).parameters)
    parameters.push_back(widened(type_of(parameter)));
  const Liveness liveness(code);
  liveness.for_each_live_before(0, [&](Operand live) {
    support::check(live.reg < parameters.size() && live.type == parameters[live.reg], "only parameters start live");
  });
  for (std::uint32_t index = 0; index < code.instructions.size(); ++index) {
    const Instruction& instruction = code.instructions[index];
    if (instruction.result_type() == Type::void_) continue;
    liveness.for_each_live_before(index + 1, [&](Operand live) {
      support::check(live.reg != instruction.dst || live.type == instruction.result_type(),
                     "a register keeps its type");
    });
  }
}

bool is_past_a_limit(std::string_view message) {
  return std::ranges::any_of(std::initializer_list<std::string_view>{"too complex", "than 64", "65,535 registers"},
                             [&](std::string_view limit) { return message.find(limit) != message.npos; });
}

}  // namespace

void fuzz(std::string_view input) {
  std::unique_ptr<const ClassFile> file;
  try {
    file = ClassFile::parse({input.begin(), input.end()}, {});
  } catch (const Error&) {
    return;
  }
  const bool verified = is_verified(*file);
  for (const MethodInfo& method : file->methods) {
    if (!method.code) continue;
    method.code->line_at(file->pool, 0);
    method.code->local_name(file->pool, 0, 0);
    try {
      const RegisterCode code = RegisterCode::lower(*file, method);
      if (verified) check_registers(method, code);
    } catch (const Error& error) {
      if (verified && !is_past_a_limit(error.what())) throw;
    }
  }
}
