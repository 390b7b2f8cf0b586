#include "vm/classes/initialization.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "classfile/finals.h"
#include "support/log.h"
#include "vm/classes/constants.h"
#include "vm/classes/constraints.h"
#include "vm/classes/loading.h"
#include "vm/classes/unloading.h"
#include "vm/classes/verification.h"
#include "vm/execution/backtrace.h"
#include "vm/execution/calls.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"
#include "vm/objects/values.h"
#include "vm/threads/carrier.h"

namespace vm {
namespace {

const support::Log init_log{"class", "init"};

LibraryClass error_class{"java/lang/Error"};
LibraryClass initializer_error{"java/lang/ExceptionInInitializerError"};
LibraryMethod wrap_in_initializer_error{"java/lang/ExceptionInInitializerError", "<init>", "(Ljava/lang/Throwable;)V"};

/// Stands for every class's initialisation lock: it is held only to change a state.
std::mutex states_mutex;
std::condition_variable finished;

/// Waits out another thread's initialisation. True if the work has fallen to this one.
bool claim(Thread& thread, Class& klass) {
  std::unique_lock lock(states_mutex);
  while (klass.state == ClassState::initializing) {
    lock.unlock();
    {
      const Stopped stopped(thread);
      std::unique_lock waiting(states_mutex);
      finished.wait(waiting, [&] { return klass.state != ClassState::initializing; });
    }
    lock.lock();
  }
  if (klass.state != ClassState::linked) return false;
  klass.initializer = &thread;
  klass.state = ClassState::initializing;
  return true;
}

void finish(Class& klass, ClassState outcome) {
  const std::lock_guard lock(states_mutex);
  klass.state = outcome;
  klass.initializer = nullptr;
  finished.notify_all();
}

void set_constant_fields(Thread& thread, Class& klass) {
  for (const Field& field : klass.fields) {
    const classfile::PoolIndex constant = field.is_static() ? field.info->constant_value : 0;
    if (!constant) continue;
    const Word value = field.type == classfile::Type::reference
                           ? to_word(load(thread, resolve_constant(thread, klass, constant)))
                           : klass.file->pool.bits(constant);
    write_value(thread, mirror_of(thread, klass), field.offset, field.type, value);
  }
}

/// Those with default methods, each after its own superinterfaces.
void initialize_interfaces(Thread& thread, const Class& klass, std::vector<const Class*>& visited) {
  for (Class* interface : klass.interfaces) {
    if (std::ranges::count(visited, interface) > 0) continue;
    visited.push_back(interface);
    initialize_interfaces(thread, *interface, visited);
    const auto is_default = [](const Method& method) {
      return !method.is_static() && !method.is(classfile::kAbstract);
    };
    if (!interface->is_initialized() && std::ranges::any_of(interface->methods, is_default))
      initialize(thread, *interface);
  }
}

std::string name_of(Thread& thread) {
  Object* name = thread.java_thread ? thread_name.get(thread, thread.java_thread) : nullptr;
  return name ? to_utf8(thread, name) : thread.carrier->name;
}

/// Keeps a summary of a failure for later users of the class. The exception itself could hold on to anything.
void record_failure(Thread& thread, Class& klass, Handle exception) {
  std::string& summary = klass.initialization_failure;
  summary = "Exception " + exception->klass().java_name();
  if (Object* message = detail_message.get(thread, exception)) summary += ": " + to_utf8(thread, message);
  summary += fmt::format(" [in thread \"{}\"]", name_of(thread));
  try {
    const Handle error = new_throwable(thread, initializer_error.initialized(thread), summary);
    copy_backtrace(thread, exception, error);
    replace_backtrace_by_text(thread, error);
    klass.initialization_error = add_root(thread, klass, error);
  } catch (const Thrown&) {
    take_exception(thread);  // out of stack or memory: the class is erroneous all the same
  }
}

Handle cause_of_failure(Thread& thread, const Class& klass) {
  if (klass.initialization_error) return {thread, load(thread, *klass.initialization_error)};
  return new_throwable(thread, initializer_error.initialized(thread), klass.initialization_failure);
}

/// Finding a handler must not run a class loader, which allocates. The boot loader needs no such care: it has loaded
/// the class of any exception that its handlers can catch.
void load_caught_classes(Thread& thread, Class& klass) {
  for (const classfile::MethodInfo& method : klass.file->methods) {
    if (!method.code) continue;
    for (const auto& handler : method.code->handlers) {
      if (!handler.catch_type || klass.resolved[handler.catch_type]) continue;
      try {
        load_class(thread, *klass.loader, klass.file->pool.text(handler.catch_type));
      } catch (const Thrown&) {
        if (!linkage_error.is_instance(thread.pending_exception)) throw;
        take_exception(thread);  // only the verifier may refuse the class for it; the handler catches nothing
      }
    }
  }
}

}  // namespace

void link_class(Thread& thread, Class& klass) {
  if (klass.state != ClassState::loaded) return;
  if (klass.super) link_class(thread, *klass.super);
  for (Class* interface : klass.interfaces) link_class(thread, *interface);
  verify_class(thread, klass);
  constrain_overrides(thread, klass);

  if (!klass.loader->is_boot()) load_caught_classes(thread, klass);

  ClassState expected = ClassState::loaded;
  klass.state.compare_exchange_strong(expected, ClassState::linked);
}

void run_initialization(Thread& thread, Class& klass) {
  if (klass.initializer == &thread) return;
  const HandleScope scope(thread);
  link_class(thread, klass);
  if (!claim(thread, klass)) {
    if (klass.is_initialized()) return;
    throw_new(thread, "java/lang/NoClassDefFoundError", "Could not initialize class " + klass.java_name(),
              cause_of_failure(thread, klass));
  }

  if (init_log.enabled(support::Level::info)) init_log.info("Initializing {}", klass.java_name());
  klass.rewrites_finals = klass.file && classfile::may_rewrite_static_finals(*klass.file);
  Handle exception;
  try {
    set_constant_fields(thread, klass);
    if (!klass.is_interface() && klass.super) {
      initialize(thread, *klass.super);
      std::vector<const Class*> visited;
      initialize_interfaces(thread, klass, visited);
    }
    if (Method* initializer = klass.declared_method("<clinit>", "()V")) call(thread, *initializer);
    return finish(klass, ClassState::initialized);
  } catch (const Thrown&) {
    exception = take_exception(thread);
  }
  record_failure(thread, klass, exception);
  finish(klass, ClassState::erroneous);
  throw_object(
      thread, error_class.is_instance(exception) ? exception : construct(thread, wrap_in_initializer_error, exception));
}

}  // namespace vm
