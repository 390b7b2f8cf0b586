#include "vm/classes/dispatch.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "vm/classes/constraints.h"
#include "vm/compilation/assumptions.h"
#include "vm/execution/exceptions.h"

namespace vm {
namespace {

using namespace classfile;

bool is_selectable(const Method& method) {
  return !method.is_static() && !method.is(kPrivate) && !method.name.starts_with('<');
}

bool is_concrete(const Method* method) { return !method->is(kAbstract); }

bool can_override(const Method& method, const Method& inherited) {
  return method.name == inherited.name && method.descriptor == inherited.descriptor &&
         (inherited.is(kPublic) || inherited.is(kProtected) || inherited.holder->package == method.holder->package);
}

/// Overriding is transitive (JVMS 5.4.5), so any method that has ever had the slot will do.
bool overrides_slot(const Method& method, std::uint32_t slot) {
  Class* ancestor = method.holder->super;
  if (ancestor->vtable()[slot]->name != method.name) return false;
  for (; ancestor && slot < ancestor->vtable_size; ancestor = ancestor->super)
    if (can_override(method, *ancestor->vtable()[slot])) return true;
  return false;
}

/// Every selectable method of a class has a slot, a final one too, so that an attempt to override it is found.
void build_vtable(Thread& thread, Class& klass) {
  const std::uint32_t inherited = klass.super ? klass.super->vtable_size : 0;
  if (klass.super) std::copy_n(klass.super->vtable(), inherited, klass.vtable());
  klass.vtable_size = inherited;
  if (klass.is_interface()) return;

  std::vector<Method*> replaced;
  for (Method& method : klass.methods) {
    if (!is_selectable(method)) continue;
    for (std::uint32_t slot = 0; slot < inherited; ++slot) {
      if (!overrides_slot(method, slot)) continue;
      const Method& overridden = *klass.super->vtable()[slot];
      if (overridden.is(kFinal))
        throw_formatted(thread, kIncompatible, "class {} overrides final method {}.{}{}", klass.java_name(),
                        overridden.holder->java_name(), method.name, method.descriptor);
      replaced.push_back(std::exchange(klass.vtable()[slot], &method));
      // A package-private method is overridden by fewer than what it overrides, and so needs a slot of its own too.
      if (method.is(kPublic) || method.is(kProtected)) method.dispatch_index = slot;
    }
    if (method.dispatch_index == Method::kNoIndex) {
      method.dispatch_index = klass.vtable_size++;
      klass.vtable()[method.dispatch_index] = &method;
    }
    if (method.is(kFinal) || klass.is(kFinal)) method.dispatch_index = Method::kNoIndex;
  }
  note_overridden(thread, replaced);
}

void build_itables(Class& klass) {
  std::vector<Itable>& itables = klass.storage.itables;
  const auto add = [&](Class* interface) {
    if (std::ranges::find(itables, interface, &Itable::interface) == itables.end())
      itables.push_back({interface, nullptr});
  };
  const auto add_inherited = [&](const Class& supertype) {
    for (const Itable* itable = supertype.itables; itable->interface; ++itable) add(itable->interface);
  };
  for (Class* interface : klass.interfaces) add(interface);
  for (const Class* interface : klass.interfaces) add_inherited(*interface);
  if (klass.super) add_inherited(*klass.super);

  if (!klass.is_interface()) {
    std::size_t size = 0;
    for (const Itable& itable : itables) size += itable.interface->itable_size;
    klass.storage.itable_methods = std::vector<std::atomic<Method*>>(size);
    std::atomic<Method*>* next = klass.storage.itable_methods.data();
    for (Itable& itable : itables) {
      itable.methods = next;
      next += itable.interface->itable_size;
    }
  }
  for (const Itable& itable : itables)
    if (Itable& hashed = klass.hashed_itables[itable.interface->itable_slot]; !hashed.interface) hashed = itable;
  itables.push_back({});
  klass.itables = itables.data();
}

/// The nearest instance method of that name and descriptor in a class or its superclasses.
Method* find_in_superclasses(Class* klass, const Method& resolved, bool include_private) {
  for (; klass; klass = klass->super) {
    Method* method = klass->declared_method(resolved.name, resolved.descriptor);
    if (method && !method->is_static() && (include_private || !method->is(kPrivate))) return method;
  }
  return nullptr;
}

std::vector<Method*> default_methods(Class& klass, const Method& resolved) {
  std::vector<Method*> methods = maximally_specific_methods(klass, resolved.name, resolved.descriptor);
  std::erase_if(methods, std::not_fn(is_concrete));
  return methods;
}

/// Names each supertype's declaration of a method once, depth first.
void list_declarations(Class& klass, const Method& method, std::vector<const Class*>& listed, std::string& list) {
  if (std::ranges::find(listed, &klass) != listed.end()) return;
  listed.push_back(&klass);
  if (klass.is_interface() && klass.declared_method(method.name, method.descriptor))
    list += fmt::format(" {}.{}", klass.name, method.name);
  if (klass.super) list_declarations(*klass.super, method, listed, list);
  for (Class* interface : klass.interfaces) list_declarations(*interface, method, listed, list);
}

Method& only_default_method(Thread& thread, Class& klass, const Method& resolved) {
  const std::vector<Method*> methods = default_methods(klass, resolved);
  if (methods.empty()) throw_abstract_method(thread, klass, resolved);
  if (methods.size() == 1) return *methods.front();
  std::string message = "Conflicting default methods:";
  std::vector<const Class*> listed;
  list_declarations(klass, resolved, listed, message);
  throw_new(thread, kIncompatible, message);
}

}  // namespace

void build_dispatch_tables(Thread& thread, Class& klass) {
  if (klass.is_interface()) {
    // The interfaces of one class tend to be loaded together, and so get different slots.
    static std::atomic<std::uint32_t> interfaces_defined = 0;
    klass.itable_slot = interfaces_defined++ % Class::kItableSlots;
    for (Method& method : klass.methods)
      if (is_selectable(method)) method.dispatch_index = klass.itable_size++;
  }
  build_vtable(thread, klass);
  build_itables(klass);
}

std::vector<Method*> maximally_specific_methods(Class& klass, std::string_view name, std::string_view descriptor) {
  std::vector<Method*> candidates;
  for (const Itable* itable = klass.itables; itable->interface; ++itable) {
    Method* method = itable->interface->declared_method(name, descriptor);
    if (method && is_selectable(*method)) candidates.push_back(method);
  }
  std::vector<Method*> specific;
  for (Method* candidate : candidates) {
    const auto overrides = [&](const Method* other) {
      return other->holder->itable_for(*candidate->holder) != nullptr;
    };
    if (std::ranges::none_of(candidates, overrides)) specific.push_back(candidate);
  }
  return specific;
}

Method* find_selected(Class& receiver, Method& resolved) {
  if (Method* known = try_select(receiver, resolved)) return is_concrete(known) ? known : nullptr;
  const Itable* itable = receiver.itable_for(*resolved.holder);
  if (!itable) return nullptr;
  Method* selected = find_in_superclasses(&receiver, resolved, false);
  if (!selected) {
    const std::vector<Method*> methods = default_methods(receiver, resolved);
    if (methods.size() != 1) return nullptr;
    selected = methods.front();
  }
  if (!is_concrete(selected) || !selected->is(kPublic)) return nullptr;
  if (itable->methods) itable->methods[resolved.dispatch_index].store(selected, std::memory_order_relaxed);
  return selected;
}

Method& select(Thread& thread, Class& receiver, Method& resolved) {
  if (Method* selected = find_selected(receiver, resolved)) return *selected;
  check_implements(thread, receiver, *resolved.holder);
  const Method* inherited = find_in_superclasses(&receiver, resolved, false);
  if (!inherited) return only_default_method(thread, receiver, resolved);
  if (resolved.holder->is_interface() && !inherited->is(kPublic))
    throw_formatted(thread, kIllegalAccess, "'{}'", source_signature(receiver, resolved.name, resolved.descriptor));
  throw_abstract_method(thread, receiver, resolved);
}

void check_implements(Thread& thread, const Class& receiver, const Class& interface) {
  if (!receiver.is_subtype_of(interface))
    throw_formatted(thread, kIncompatible, "Class {} does not implement the requested interface {}",
                    receiver.java_name(), interface.java_name());
}

void throw_foreign_receiver(Thread& thread, const Class& receiver, const Class& interface) {
  throw_formatted(thread, kIllegalAccess, "Receiver class {} must be the current class or a subtype of interface {}",
                  receiver.java_name(), interface.java_name());
}

void throw_abstract_method(Thread& thread, const Class& receiver, const Method& resolved) {
  throw_formatted(thread, "java/lang/AbstractMethodError",
                  "Receiver class {} does not define or inherit an implementation of the resolved method '{}{} {}({})' "
                  "of {} {}.",
                  receiver.java_name(), resolved.is(kAbstract) ? "abstract " : "",
                  source_name(Signature(resolved.descriptor).result), resolved.name,
                  source_parameters(resolved.descriptor), resolved.holder->kind_word(), resolved.holder->java_name());
}

Method& select_special(Thread& thread, Class& caller, Class& named, Method& resolved) {
  if (resolved.is_constructor()) return resolved;
  const bool is_super_call = !named.is_interface() && &named != &caller && caller.is_subtype_of(named);
  Class& start = is_super_call ? *caller.super : named;
  Method* found = find_in_superclasses(&start, resolved, true);
  // An interface inherits only Object's public methods.
  if (!found || (start.is_interface() && found->holder != &start && !found->is(kPublic)))
    found = resolved.is(kAbstract) && default_methods(start, resolved).empty()
                ? &resolved
                : &only_default_method(thread, start, resolved);
  constrain_override(thread, *found, resolved);
  return *found;
}

}  // namespace vm
