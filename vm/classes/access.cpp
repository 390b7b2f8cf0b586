#include "vm/classes/access.h"

#include <algorithm>

#include "vm/classes/loader.h"
#include "vm/classes/origins.h"
#include "vm/classes/resolution.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/library.h"

namespace vm {
namespace {

LibraryClass virtual_machine_error{"java/lang/VirtualMachineError"};

bool can_access(Thread& thread, Class& accessor, Class& named, const Member& member) {
  Class& holder = *member.holder;
  if (member.is(classfile::kPublic) || &accessor == &holder) return true;
  if (member.is(classfile::kPrivate)) return are_nestmates(thread, accessor, holder);
  if (accessor.package == holder.package) return true;
  return member.is(classfile::kProtected) && accessor.is_subtype_of(holder) &&
         (member.is_static() || named.is_subtype_of(accessor) || accessor.is_subtype_of(named));
}

std::string_view privacy_word(const Member& member) {
  return member.is(classfile::kPrivate) ? "private " : member.is(classfile::kProtected) ? "protected " : "";
}

/// The class that `klass` names as its host, if that agrees.
Class* claimed_host(Thread& thread, Class& klass) {
  if (!klass.file || !klass.file->nest_host) return nullptr;
  try {
    Class& host = resolve_class(thread, klass, klass.file->nest_host);
    const auto names_klass = [&](classfile::PoolIndex index) { return host.file->pool.text(index) == klass.name; };
    return host.file && host.package == klass.package && std::ranges::any_of(host.file->nest_members, names_klass)
               ? &host
               : nullptr;
  } catch (const Thrown&) {
    if (virtual_machine_error.is_instance(thread.pending_exception)) throw;
    take_exception(thread);
    return nullptr;
  }
}

}  // namespace

bool can_access(const Class& accessor, const Class& target) {
  const Class& element = target.element();
  if (element.is_primitive() || element.package == accessor.package) return true;
  return element.is(classfile::kPublic) && reads(accessor.module(), element.module()) &&
         is_exported_to(*element.package, accessor.module());
}

void check_access(Thread& thread, Class& accessor, Class& target) {
  if (can_access(accessor, target)) return;
  const Class& element = target.element();
  if (element.is(classfile::kPublic))
    throw_new(thread, kIllegalAccess, describe_module_barrier(thread, accessor, element));
  throw_formatted(thread, kIllegalAccess, "failed to access class {} from class {} ({})", element.java_name(),
                  accessor.java_name(), describe_origins(thread, element, accessor));
}

void check_access(Thread& thread, Class& accessor, Class& named, const Field& field) {
  if (can_access(thread, accessor, named, field)) return;
  throw_formatted(thread, kIllegalAccess, "class {} tried to access {}field {}.{} ({})", accessor.java_name(),
                  privacy_word(field), field.holder->java_name(), field.name,
                  describe_origins(thread, accessor, *field.holder));
}

void check_access(Thread& thread, Class& accessor, Class& named, const Method& method) {
  // An array's clone() is public (JLS 10.7), though it resolves to Object's protected one.
  if ((named.is_array() && method.name == "clone") || can_access(thread, accessor, named, method)) return;
  throw_formatted(thread, kIllegalAccess, "class {} tried to access {}{}method '{}' ({})", accessor.java_name(),
                  method.is(classfile::kAbstract) ? "abstract " : "", privacy_word(method), method.source_signature(),
                  describe_origins(thread, accessor, *method.holder));
}

Class& nest_host_of(Thread& thread, Class& klass) {
  if (Class* known = klass.nest_host) return *known;
  Class* host = claimed_host(thread, klass);
  klass.nest_host = host ? host : &klass;
  return *klass.nest_host;
}

bool are_nestmates(Thread& thread, Class& a, Class& b) { return &nest_host_of(thread, a) == &nest_host_of(thread, b); }

}  // namespace vm
