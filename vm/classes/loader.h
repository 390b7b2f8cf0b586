/// The VM's side of a class loader: the classes that it has loaded, its modules and its packages.
///
/// Threads: any. Only record() is a safepoint.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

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

  /// The three built-in loaders are. Any other is freed when its object dies.
  bool is_permanent() const { return roots_.is_permanent(); }
  const gc::Slot& root() const { return *object_; }
  /// Whether this loader is `other`, or one of its parents.
  bool is_at_or_above(Thread& thread, const Loader& other) const;

  /// A class for which this is the defining or an initiating loader.
  Class* find_loaded(std::string_view name) const;
  /// Records a class under its name, unless one is there already. Returns the one that is.
  Class& record(Thread& thread, Class& klass);

  Module& unnamed_module() { return modules_.front(); }
  /// The caller sets its object, and keeps that alive.
  Module& add_module(Thread& thread, std::string name);
  std::vector<Module*> modules();
  Package* find_package(std::string_view name) const;
  /// Creates the package in `module` if it is new.
  Package& package(std::string_view name, Module& module);
  std::vector<Package*> packages() const;

private:
  Loader(Thread& thread, Object* class_loader);

  Roots roots_;
  gc::Slot* object_;
  bool trusted_;

  mutable std::mutex mutex_;
  std::list<Module> modules_;  ///< the unnamed one first
  std::unordered_map<std::string_view, Class*> classes_;
  std::unordered_map<std::string_view, std::unique_ptr<Package>> packages_;
};

}  // namespace vm
