/// A loaded class, interface, array type or primitive type.
///
/// Invariant: complete before any other thread can see it. Afterwards only these change: `roots`, `failures` (under the
/// mutex in resolution.cpp), `rewrites_finals` and the record of a failed initialisation (before `state` says that it
/// has ended), and the atomic members, whose stores publish what they point at.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "classfile/class_file.h"
#include "gc/object/shape.h"
#include "vm/classes/members.h"
#include "vm/classes/roots.h"

namespace vm {

class Loader;
struct Module;
struct Package;

enum class ClassState : std::uint8_t { loaded, linked, initializing, initialized, erroneous };

/// How one class implements one interface. A method is null until a call has selected it.
struct Itable {
  Class* interface;
  std::atomic<Method*>* methods;
};

/// Lives below 2 GiB, so that a header can hold its address. Its vtable follows it in memory.
struct Class : gc::Shape {
  struct Destroy {
    void operator()(Class* klass) const;
  };
  /// Owns a class until it has a mirror. From then on the mirror's life decides: see unloading.h.
  using Owner = std::unique_ptr<Class, Destroy>;
  static Owner allocate(std::size_t vtable_capacity, bool is_permanent);

  /// A class at depth d < kDisplaySize is a superclass of C exactly if C.display[d] is that class.
  /// Interfaces, arrays and deeper classes have the depth kDisplaySize, and need a search.
  static constexpr std::uint8_t kDisplaySize = 8;
  std::array<Class*, kDisplaySize> display{};
  std::uint8_t display_depth = kDisplaySize;

  std::atomic<ClassState> state = ClassState::loaded;
  classfile::Type primitive = classfile::Type::reference;  ///< anything else only for int.class and its kin
  bool is_hidden = false;
  bool is_tied_to_loader = true;  ///< false for a hidden class that may die before its loader, and for its arrays
  bool has_finalizer = false;     ///< its instances have a finalize() that does something
  bool rewrites_finals = false;   ///< so its static finals are no constants; known once it is initialised
  std::uint16_t access = 0;       ///< as in the class file; see modifiers()
  std::uint32_t vtable_size = 0;
  std::uint32_t itable_size = 0;  ///< of an interface: how many of its methods a class selects

  /// Copies of `itables`, each at its interface's `itable_slot` unless an earlier one took that. So an empty slot
  /// proves that the class lacks the interface, and only a collision needs a search.
  static constexpr std::uint8_t kItableSlots = 16;
  std::uint8_t itable_slot = 0;
  std::array<Itable, kItableSlots> hashed_itables{};

  Itable* itables = nullptr;  ///< one for every interface that it has, directly or not; then one with a null interface
  Class* super = nullptr;     ///< Object for interfaces and arrays
  Class* component = nullptr;
  std::atomic<Class*> array_class = nullptr;
  gc::Slot* mirror = nullptr;

  std::string name;  ///< "java/lang/String", "[I", "int", or for a hidden class "Name+0x..."
  Loader* loader = nullptr;
  Package* package = nullptr;                        ///< the run-time package; an array has its element's
  std::unique_ptr<const classfile::ClassFile> file;  ///< null for arrays and primitives
  std::vector<Class*> interfaces;                    ///< the direct ones
  std::vector<Field> fields;                         ///< those of the class file in its order, then injected ones
  std::vector<Method> methods;                       ///< in the class file's order
  std::atomic<Class*> nest_host = nullptr;           ///< use nest_host_of()

  /// By constant-pool index: the Class, Field, Method or root Slot that the entry has resolved to, or null.
  std::vector<std::atomic<void*>> resolved;

  /// The errors of the resolutions that have failed, by the place where the result would have gone.
  std::unordered_map<const void*, gc::Slot*> failures;
  Roots roots;

  std::atomic<Thread*> initializer = nullptr;  ///< while it is being initialised
  /// Once it is erroneous: why, in words and, if there was room for it, as an error with a stack trace.
  std::string initialization_failure;
  gc::Slot* initialization_error = nullptr;

  std::uint32_t fields_end = gc::kHeaderSize;  ///< where a subclass's fields may start
  gc::Shape mirror_shape;

  bool is(classfile::AccessFlag flag) const { return (access & flag) != 0; }
  bool is_permanent() const { return roots.is_permanent(); }
  bool is_interface() const { return is(classfile::kInterface); }
  bool is_primitive() const { return primitive != classfile::Type::reference; }
  bool is_boot_class(std::string_view wanted) const;
  // Acquire pairs with the release that ends initialisation, and so sees the static fields.
  bool is_initialized() const { return state.load(std::memory_order_acquire) == ClassState::initialized; }
  /// Whether a new instance needs more than its header: then only new_instance() may make one.
  bool needs_setting_up() const { return has_tagged_slots(); }
  Module& module() const;
  /// The innermost component of an array class; otherwise the class itself.
  const Class& element() const;
  /// What the header of an instance holds.
  std::uint32_t word() const { return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(this)); }

  Method** vtable() { return reinterpret_cast<Method**>(this + 1); }
  const Itable* itable_for(const Class& interface) const {
    const Itable& hashed = hashed_itables[interface.itable_slot];
    if (hashed.interface == &interface) return &hashed;
    if (!hashed.interface) return nullptr;
    for (const Itable* itable = itables; itable->interface; ++itable)
      if (itable->interface == &interface) return itable;
    return nullptr;
  }

  /// Whether a value of this type can be assigned to `other`.
  bool is_subtype_of(const Class& other) const {
    if (this == &other) return true;
    if (other.display_depth < kDisplaySize) return display[other.display_depth] == &other;
    return search_supertypes(other);
  }
  bool search_supertypes(const Class& other) const;

  /// Among its own members only. An empty descriptor matches any field.
  Method* declared_method(std::string_view name, std::string_view descriptor);
  Field* declared_field(std::string_view name, std::string_view descriptor = {});

  /// What Class.getName() and Class.getModifiers() return.
  std::string java_name() const;
  std::uint16_t modifiers() const;
  std::string descriptor() const;
  /// "class", "abstract class" or "interface", for messages.
  std::string_view kind_word() const {
    return is_interface() ? "interface" : is(classfile::kAbstract) ? "abstract class" : "class";
  }

  /// The memory behind `itables` and the shapes' lists of slots.
  struct Storage {
    std::vector<Itable> itables;
    std::vector<std::atomic<Method*>> itable_methods;
    std::vector<std::uint32_t> strong_slots, weak_slots, strong_statics, weak_statics;
  } storage;

private:
  Class(std::size_t block_size, bool is_permanent) : roots(is_permanent), block_size_(block_size) {}

  const std::size_t block_size_;
};

}  // namespace vm
