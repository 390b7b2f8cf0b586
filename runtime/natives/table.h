/// The native methods that the VM supplies itself, as plain C++ functions (see vm/execution/native_entry.h).
/// Each file lists its own in a global table for each class:
///
///   const NativeTable natives{"java/lang/String", {{"intern", native_entry<intern_string>}}};
///
/// These bind before anything in the JDK's libraries. None of them is overloaded, so a name is enough.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "vm/execution/calls.h"
#include "vm/execution/native_entry.h"
#include "vm/objects/allocation.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"

namespace runtime {

// Natives are written in the VM's terms throughout.
using namespace vm;
using classfile::Type;

struct Native {
  std::string_view name;
  Entry entry;
};

struct NativeTable {
  NativeTable(std::string_view class_name, std::initializer_list<Native> natives);
};

/// Null if the VM leaves the method to JNI.
Entry find_own_native(const Method& method);

/// The entry of a method that has nothing to do here. It returns zero, false or null.
Word does_nothing(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

inline Handle non_null(Thread& thread, Handle object) {
  if (!object) throw_null_pointer(thread);
  return object;
}
inline Class& class_argument(Thread& thread, Handle mirror) { return class_of_mirror(non_null(thread, mirror)); }

/// A String "java.lang.Object" as "java/lang/Object". Empty for null.
std::string internal_name(Thread& thread, Ref string);

/// These two give null for what is empty, as the library expects of absent names and attributes.
Handle string_or_null(Thread& thread, std::string_view text);
Handle bytes_or_null(Thread& thread, classfile::ByteView bytes);

Handle new_class_array(Thread& thread, const std::vector<Class*>& classes);
Handle new_string_array(Thread& thread, const std::vector<std::string>& texts);

}  // namespace runtime
