#include "vm/classes/injected_fields.h"

namespace vm {

std::vector<classfile::NameAndType> injected_fields(std::string_view class_name) {
  struct Injection {
    std::string_view holder;
    std::string_view name;
  };
  // Each is a long that holds a C++ pointer.
  static constexpr Injection kInjections[] = {
      {"java/lang/Class", "vmclass"},
      {"java/lang/Class", "vmshape"},
      {"java/lang/ClassLoader", "vmloader"},
      {"java/lang/Module", "vmmodule"},
      {"java/lang/invoke/MemberName", "vmtarget"},
      {"java/lang/invoke/ResolvedMethodName", "vmtarget"},
  };
  std::vector<classfile::NameAndType> fields;
  for (const Injection& injection : kInjections)
    if (injection.holder == class_name) fields.push_back({injection.name, "J"});
  return fields;
}

}  // namespace vm
