/// Finding and defining classes (JVMS 5.3). Names have slashes. All of these are safepoints and may throw.
#pragma once

#include <string_view>
#include <vector>

#include "vm/classes/loader.h"

namespace vm {

/// A class or array class, asking the loader if need be. Null if the boot loader has no such class, or another
/// returns the wrong one; what a loader throws, ClassNotFoundException included, passes through.
Class* find_class(Thread& thread, Loader& loader, std::string_view name);
/// The same, but a missing class is a NoClassDefFoundError.
Class& load_class(Thread& thread, Loader& loader, std::string_view name);
/// The type that a field or return descriptor names, primitives and void included.
Class& load_type(Thread& thread, Loader& loader, std::string_view descriptor);

/// "java/lang" for "java/lang/String".
std::string_view package_name_of(std::string_view class_name);

Class& array_class_of(Thread& thread, Class& component);
/// Neither is a safepoint.
Class& primitive_class(classfile::Type type);
Class& primitive_array_class(classfile::Type type);
void create_primitive_classes(Thread& thread);

struct Definition {
  std::string_view name;  ///< what the bytes must be called; empty for any
  Handle protection_domain;
  Handle class_data;
  bool is_hidden = false;  ///< then `name` is what the class is called, whatever the bytes say
  bool is_tied_to_loader = true;
  Class* nest_host = nullptr;
  bool is_trusted = false;     ///< honour the VM's annotations, whatever the loader
  bool is_from_image = false;  ///< the boot loader's own find: checked less, and racing threads all get the winner
};
/// A handle in the caller's scope keeps the class alive.
Class& define_class(Thread& thread, Loader& loader, std::vector<std::uint8_t> bytes, const Definition& definition);

}  // namespace vm
