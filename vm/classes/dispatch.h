/// Which method a call runs (JVMS 5.4.6), and the tables that remember it.
#pragma once

#include "vm/classes/class.h"
#include "vm/core/thread.h"

namespace vm {

/// Part of defining a class: needs its supertypes and methods, and sets each method's dispatch_index.
void build_dispatch_tables(Thread& thread, Class& klass);

/// Whether a call of `resolved` may have this receiver. It must also implement `interface`, if that is not null.
inline bool may_receive(const Class& receiver, const Method& resolved, const Class* interface) {
  return receiver.is_subtype_of(*resolved.holder) && (!interface || receiver.is_subtype_of(*interface));
}

/// What a virtual or interface call of `resolved` runs on an instance of `receiver`, if a table already says so.
inline Method* try_select(Class& receiver, Method& resolved) {
  if (resolved.dispatch_index == Method::kNoIndex) return &resolved;
  if (!resolved.holder->is_interface()) return receiver.vtable()[resolved.dispatch_index];
  const Itable* itable = receiver.itable_for(*resolved.holder);
  // Relaxed is enough: the method was published with its class, before any instance.
  return itable ? itable->methods[resolved.dispatch_index].load(std::memory_order_relaxed) : nullptr;
}

/// The same, searching if need be. Null where the call would fail. Not a safepoint.
Method* find_selected(Class& receiver, Method& resolved);
/// The same, but throws the IncompatibleClassChangeError, or its subclass, that the call deserves.
Method& select(Thread& thread, Class& receiver, Method& resolved);

/// Of the methods with this name and descriptor in a class's superinterfaces, those that no other overrides.
std::vector<Method*> maximally_specific_methods(Class& klass, std::string_view name, std::string_view descriptor);

/// Throws IncompatibleClassChangeError unless the receiver of an interface call is what it should be.
void check_implements(Thread& thread, const Class& receiver, const Class& interface);
/// For an `invokespecial` in an interface that the receiver does not implement, which the verifier cannot rule out.
[[noreturn]] void throw_foreign_receiver(Thread& thread, const Class& receiver, const Class& interface);

/// Throws the AbstractMethodError of a call of `resolved` that found no code in `receiver`.
[[noreturn]] void throw_abstract_method(Thread& thread, const Class& receiver, const Method& resolved);

/// What `invokespecial` in `caller` runs.
Method& select_special(Thread& thread, Class& caller, Class& named, Method& resolved);

}  // namespace vm
