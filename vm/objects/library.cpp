#include "vm/objects/library.h"

#include "support/fatal.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"

namespace vm {

// Release and acquire: a thread that finds a class or method here also sees how it was built.

Class* LibraryClass::if_loaded() {
  Class* klass = class_.load(std::memory_order_acquire);
  if (!klass && (klass = Loader::boot().find_loaded(name_))) class_.store(klass, std::memory_order_release);
  return klass;
}

Class& LibraryClass::loaded(Thread& thread) {
  if (Class* known = class_.load(std::memory_order_acquire)) return *known;
  Class* klass = find_class(thread, Loader::boot(), name_);
  if (!klass) support::fatal("the class library has no class {}", name_);
  class_.store(klass, std::memory_order_release);
  return *klass;
}

Class& LibraryClass::initialized(Thread& thread) {
  Class& klass = loaded(thread);
  initialize(thread, klass);
  return klass;
}

bool LibraryClass::is_instance(Ref object) {
  const Class* klass = if_loaded();
  return klass && *object && object->klass().is_subtype_of(*klass);
}

Method& LibraryMethod::get(Thread& thread) {
  Class& holder = holder_.initialized(thread);
  if (Method* known = method_.load(std::memory_order_acquire)) return *known;
  Method* method = holder.declared_method(name_, descriptor_);
  if (!method) support::fatal("the class library has no method {}.{}{}", holder.name, name_, descriptor_);
  method_.store(method, std::memory_order_release);
  return *method;
}

std::uint32_t LibraryFieldBase::look_up() {
  Class* holder = Loader::boot().find_loaded(holder_);
  const Field* field = holder ? holder->declared_field(name_) : nullptr;
  if (!field) support::fatal("the class library has no loaded field {}.{}", holder_, name_);
  offset_.store(field->offset, std::memory_order_relaxed);
  return field->offset;
}

}  // namespace vm
