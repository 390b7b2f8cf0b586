#include "vm/classes/injected_fields.h"

namespace vm {

std::vector<classfile::NameAndType> injected_fields(std::string_view class_name) {
  constexpr std::string_view kPointer = "J";
  constexpr std::string_view kObject = "Ljava/lang/Object;";
  struct Injection {
    std::string_view holder;
    classfile::NameAndType field;
  };
  static constexpr Injection kInjections[] = {
      {"java/lang/Class", {"vmclass", kPointer}},
      {"java/lang/Class", {"vmshape", kPointer}},
      {"java/lang/Class", {"vmretained", kObject}},
      {"java/lang/ClassLoader", {"vmloader", kPointer}},
      {"java/lang/ClassLoader", {"vmretained", kObject}},
      {"java/lang/Module", {"vmmodule", kPointer}},
      {"java/lang/invoke/CallSite", {"vmsubject", kPointer}},
      {"java/lang/invoke/MemberName", {"vmtarget", kPointer}},
      {"java/lang/invoke/ResolvedMethodName", {"vmtarget", kPointer}},
      {"jdk/internal/vm/Continuation", {"vmfiber", kPointer}},
      {"jdk/internal/vm/Continuation", {"vmreferences", kObject}},
  };
  std::vector<classfile::NameAndType> fields;
  for (const Injection& injection : kInjections)
    if (injection.holder == class_name) fields.push_back(injection.field);
  return fields;
}

}  // namespace vm
