#include "vm/classes/resolution.h"

#include <algorithm>
#include <mutex>

#include "vm/classes/access.h"
#include "vm/classes/constraints.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/loading.h"
#include "vm/classes/unloading.h"
#include "vm/execution/backtrace.h"
#include "vm/execution/exceptions.h"
#include "vm/execution/method_handles.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"

namespace vm {
namespace {

using namespace classfile;

/// Guards Class::failures.
std::mutex failures_mutex;

/// What to keep of an error for as long as the class lives. A backtrace would keep every class on its stack loaded.
Handle copy_without_backtraces(Thread& thread, Handle error, int causes = 8) {
  const Handle copy = shallow_copy(thread, error);
  replace_backtrace_by_text(thread, copy);
  const Handle cause = throwable_cause.handle(thread, error);
  const bool has_cause = cause && *cause != *error && causes > 0;
  throwable_cause.set(thread, copy, has_cause ? copy_without_backtraces(thread, cause, causes - 1) : Handle());
  return copy;
}

/// Each later attempt gets an error like the first, with a stack trace of its own.
void throw_if_failed_before(Thread& thread, const Class& holder, const void* outcome) {
  Handle first;
  {
    const std::lock_guard lock(failures_mutex);
    const auto failure = holder.failures.find(outcome);
    if (failure == holder.failures.end()) return;
    first = Handle(thread, load(thread, *failure->second));
  }
  if (!first->klass().loader->is_boot()) throw_object(thread, first);
  std::optional<std::string> message;
  if (Object* text = detail_message.get(thread, first)) message = to_utf8(thread, text);
  throw_object(thread, new_throwable(thread, first->klass(), message, throwable_cause.handle(thread, first)));
}

Method* find_polymorphic(Class& klass, std::string_view name) {
  if (!declares_polymorphic_methods(klass)) return nullptr;
  const auto method = std::ranges::find(klass.methods, name, &Method::name);
  return method != klass.methods.end() && is_signature_polymorphic(*method) ? &*method : nullptr;
}

}  // namespace

Field* look_up_field(Class& named, std::string_view name, std::string_view descriptor) {
  // Diamonds of interfaces give exponentially many paths to one, so each is searched only once.
  std::vector<const Class*> searched;
  const auto search = [&](const auto& recurse, Class& klass) -> Field* {
    if (Field* field = klass.declared_field(name, descriptor); field && field->info) return field;
    for (Class* interface : klass.interfaces) {
      if (std::ranges::count(searched, interface) != 0) continue;
      searched.push_back(interface);
      if (Field* field = recurse(recurse, *interface)) return field;
    }
    return klass.super ? recurse(recurse, *klass.super) : nullptr;
  };
  return search(search, named);
}

Method* look_up_method(Class& named, std::string_view name, std::string_view descriptor) {
  for (Class* klass = &named; klass; klass = klass->super) {
    if (Method* polymorphic = find_polymorphic(*klass, name)) {
      Method* intrinsic = method_handle_intrinsic(*polymorphic, descriptor);
      return intrinsic ? intrinsic : polymorphic;
    }
    Method* method = klass->declared_method(name, descriptor);
    // An interface inherits only Object's public instance methods.
    if (method && (klass == &named || !named.is_interface() || (method->is(kPublic) && !method->is_static())))
      return method;
    if (name.starts_with('<')) return nullptr;
  }
  const std::vector<Method*> inherited = maximally_specific_methods(named, name, descriptor);
  const auto concrete = std::ranges::find_if(inherited, [](const Method* method) { return !method->is(kAbstract); });
  if (concrete != inherited.end()) return *concrete;
  return inherited.empty() ? nullptr : inherited.front();
}

Field& resolve_field(Thread& thread, Class* accessor, Class& named, NameAndType member) {
  Field* field = look_up_field(named, member.name, member.descriptor);
  if (!field)
    throw_formatted(thread, "java/lang/NoSuchFieldError", "Class {} does not have member field '{} {}'",
                    named.java_name(), source_name(member.descriptor), member.name);
  if (accessor) check_access(thread, *accessor, named, *field);
  if (accessor) constrain_use(thread, *accessor, *field);
  return *field;
}

Method& resolve_method(Thread& thread, Class* accessor, Class& named, NameAndType member, bool expect_interface) {
  if (named.is_interface() != expect_interface)
    throw_formatted(thread, kIncompatible, "Found {} {}, but {} was expected", expect_interface ? "class" : "interface",
                    named.java_name(), expect_interface ? "interface" : "class");
  Method* method = look_up_method(named, member.name, member.descriptor);
  if (!method)
    throw_formatted(thread, "java/lang/NoSuchMethodError", "'{}'",
                    source_signature(named, member.name, member.descriptor));
  if (accessor) check_access(thread, *accessor, named, *method);
  if (accessor) constrain_use(thread, *accessor, *method);
  return *method;
}

void* resolve_once(Thread& thread, Class& holder, std::atomic<void*>& outcome, support::FunctionRef<void*()> resolve) {
  if (void* known = outcome) return known;
  const HandleScope scope(thread);
  throw_if_failed_before(thread, holder, &outcome);
  try {
    void* result = resolve();
    // The mutex makes success and failure exclude each other.
    const std::lock_guard lock(failures_mutex);
    if (!outcome && !holder.failures.contains(&outcome)) outcome = result;
  } catch (const Thrown&) {
    if (!linkage_error.is_instance(thread.pending_exception)) throw;
    const Handle error = take_exception(thread);
    gc::Slot* root = add_root(thread, holder, copy_without_backtraces(thread, error));
    const std::lock_guard lock(failures_mutex);
    if (!outcome && holder.failures.try_emplace(&outcome, root).second) throw_object(thread, error);
  }
  if (!outcome) throw_if_failed_before(thread, holder, &outcome);
  return outcome;
}

Class& resolve_class(Thread& thread, Class& holder, PoolIndex index) {
  return *static_cast<Class*>(resolve_once(thread, holder, holder.resolved[index], [&] {
    const std::string_view name = holder.file->pool.text(index);
    if (name == holder.file->name()) return &holder;  // a hidden class cannot be loaded by its name
    Class& klass = load_class(thread, *holder.loader, name);
    check_access(thread, holder, klass);
    return &klass;
  }));
}

Field& resolve_field(Thread& thread, Class& holder, PoolIndex index) {
  return *static_cast<Field*>(resolve_once(thread, holder, holder.resolved[index], [&] {
    const MemberRef member = holder.file->pool.member(index);
    return &resolve_field(thread, &holder, resolve_class(thread, holder, member.class_index), member);
  }));
}

Method& resolve_method(Thread& thread, Class& holder, PoolIndex index) {
  return *static_cast<Method*>(resolve_once(thread, holder, holder.resolved[index], [&] {
    const MemberRef member = holder.file->pool.member(index);
    return &resolve_method(thread, &holder, resolve_class(thread, holder, member.class_index), member,
                           holder.file->pool.tag(index) == Tag::interface_method);
  }));
}

}  // namespace vm
