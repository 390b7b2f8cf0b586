#include "vm/classes/members.h"

#include <fmt/core.h>

#include "vm/classes/class.h"
#include "vm/interpreter/method_code.h"

namespace vm {

bool Field::is_static_constant() const {
  const bool is_standard_stream = holder->is_boot_class("java/lang/System");  // System.setOut writes them
  return is_static() && is(classfile::kFinal) && holder->is_initialized() && !holder->rewrites_finals &&
         !is_standard_stream;
}

Method::~Method() {
  delete code.load();
  delete native_binding.load();
}

bool Method::is_hidden() const { return is_marked(classfile::kHidden) || holder->is_hidden; }

std::vector<classfile::Type> Method::argument_types() const {
  std::vector<classfile::Type> types;
  if (!is_static()) types.push_back(classfile::Type::reference);
  for (const std::string_view parameter : classfile::Signature(descriptor).parameters)
    types.push_back(classfile::type_of(parameter));
  return types;
}

void Method::read_descriptor() {
  // Run for every method that is loaded, so it counts without building a Signature.
  argument_count = is_static() ? 0 : 1;
  std::size_t at = 1;
  for (; descriptor[at] != ')'; ++at) {
    if (descriptor[at] == 'L') at = descriptor.find(';', at);
    if (descriptor[at] != '[') ++argument_count;
  }
  result = classfile::type_of(descriptor.substr(at + 1));
}

std::string Method::source_signature() const { return vm::source_signature(*holder, name, descriptor); }

std::string source_signature(const Class& holder, std::string_view name, std::string_view descriptor) {
  return fmt::format("{} {}.{}({})", classfile::source_name(classfile::Signature(descriptor).result),
                     holder.java_name(), name, classfile::source_parameters(descriptor));
}

}  // namespace vm
