#include "classfile/verifier/verifier.h"

#include <fmt/core.h>

#include "classfile/error.h"
#include "classfile/parser/format_checker.h"
#include "classfile/verifier/body.h"
#include "classfile/verifier/passes.h"
#include "classfile/verifier/stack_map.h"

namespace classfile::verifier {
namespace {

/// In the two forms of stock java's two verifiers. The reason, if there is one, is the message's second line.
std::string located(std::string_view message, const Body& body, bool by_inference) {
  const std::string_view headline = message.substr(0, message.find('\n'));
  const std::string_view reason = message.substr(std::min(message.size(), headline.size() + 1));
  const MethodInfo& method = body.method();
  if (by_inference)
    return fmt::format("(class: {}, method: {} signature: {}) {} at {}{}{}", body.file.name(), method.name,
                       method.descriptor, headline, body.position, reason.empty() ? "" : ": ", reason);
  return fmt::format("{}\nException Details:\n  Location:\n    {}.{}{} @{}\n{}", headline, body.file.name(),
                     method.name, method.descriptor, body.position,
                     reason.empty() ? "" : fmt::format("  Reason:\n    {}\n", reason));
}

void verify_methods(const ClassFile& file, Hierarchy& hierarchy, bool by_inference) {
  Budget budget(hierarchy);
  TypeSystem types(file, hierarchy, budget, by_inference);
  Body body(file, types, budget);
  Effects effects(body, hierarchy);
  for (const MethodInfo& method : file.methods) {
    if (!method.code) continue;
    try {
      body.read(method);
      effects.enter_method();
      by_inference ? infer_types(body, effects) : check_types(body, effects);
    } catch (const MalformedStackMap&) {
      throw;
    } catch (const Error& error) {
      throw Error(error.kind(), located(error.what(), body, by_inference));
    }
  }
}

}  // namespace

void verify(const ClassFile& file, Hierarchy& hierarchy) {
  if (file.major_version >= kJava6) {
    try {
      return verify_methods(file, hierarchy, false);
    } catch (const MalformedStackMap&) {
      throw;
    } catch (const Error&) {
      if (file.major_version > kJava6) throw;
    }
  }
  verify_methods(file, hierarchy, true);
}

}  // namespace classfile::verifier
