/// The VM's side of a class loader: the classes that it has loaded, its packages, and their roots.
///
/// Mirrors, resolved constants and the constants of compiled code are all in their loader's RootSet, so that one
/// loader's classes can be traced, or dropped, together.
///
/// Threads: any. No member function is a safepoint.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gc/root_set.h"
#include "vm/classes/class.h"
#include "vm/classes/modules.h"

namespace vm {

class Loader {
public:
  static Loader& boot();
  /// The record of a java.lang.ClassLoader, or the boot loader's for null.
  static Loader& of(Thread& thread, Ref class_loader);
  static void create_boot(Thread& thread);

  bool is_boot() const { return this == &boot(); }
  /// The boot and platform loaders, whose classes may use the VM's annotations.
  bool is_trusted() const { return trusted_; }
  /// Null for the boot loader.
  Object* object(Thread& thread) const { return load(thread, *object_); }
  /// As in error messages: "'app'" or "com.example.Loader @1b6d3586".
  std::string description(Thread& thread) const;

  /// A strong root that lasts as long as the loader.
  gc::Slot* add_root(Thread& thread, Ref object) { return roots_.add(thread, address_of(*object)); }

  /// A class for which this is the defining or an initiating loader.
  Class* find_loaded(std::string_view name) const;
  /// Records a class under its name, unless one is there already. Returns the one that is.
  Class& record(Class& klass);

  Module& unnamed_module() { return unnamed_module_; }
  Package* find_package(std::string_view name) const;
  /// Creates the package in `module` if it is new.
  Package& package(std::string_view name, Module& module);
  std::vector<Package*> packages() const;

private:
  Loader(Thread& thread, Object* class_loader);

  gc::RootSet roots_;
  gc::Slot* object_;
  bool trusted_;
  Module unnamed_module_;

  mutable std::mutex mutex_;
  std::unordered_map<std::string_view, Class*> classes_;
  std::unordered_map<std::string_view, std::unique_ptr<Package>> packages_;
};

}  // namespace vm
