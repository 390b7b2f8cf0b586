#include "vm/classes/access.h"

#include <algorithm>

#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/library.h"
#include "vm/threads/monitors.h"

namespace vm {
namespace {

constexpr std::string_view kIllegalAccess = "java/lang/IllegalAccessError";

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

std::string describe_module(Thread& thread, const Module& module) {
  if (module.is_named()) return "module " + module.name;
  return fmt::format("unnamed module @0x{:08x}", identity_hash(thread, load(thread, *module.object)));
}

std::string describe_home(Thread& thread, const Class& klass) {
  const Module& module = klass.module();
  return fmt::format("{} of loader {}", module.is_named() ? "module " + module.name : "unnamed module",
                     klass.loader->description(thread));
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

std::string describe_module_barrier(Thread& thread, const Class& accessor, const Class& target) {
  const std::string from = describe_module(thread, accessor.module());
  const std::string to = describe_module(thread, target.module());
  const std::string reason =
      reads(accessor.module(), target.module())
          ? fmt::format("{} does not export {} to {}", to, classfile::dotted(target.package->name), from)
          : fmt::format("{} does not read {}", from, to);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", accessor.java_name(), from,
                     target.java_name(), to, reason);
}

Class& nest_host_of(Thread& thread, Class& klass) {
  if (Class* known = klass.nest_host) return *known;
  Class* host = claimed_host(thread, klass);
  klass.nest_host = host ? host : &klass;
  return *klass.nest_host;
}

bool are_nestmates(Thread& thread, Class& a, Class& b) { return &nest_host_of(thread, a) == &nest_host_of(thread, b); }

std::string describe_origins(Thread& thread, const Class& a, const Class& b) {
  if (&a == &b) return fmt::format("{} is in {}", a.java_name(), describe_home(thread, a));
  if (&a.module() == &b.module())
    return fmt::format("{} and {} are in {}", a.java_name(), b.java_name(), describe_home(thread, a));
  return describe_origins(thread, a, a) + "; " + describe_origins(thread, b, b);
}

}  // namespace vm
