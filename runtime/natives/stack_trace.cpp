/// The stack traces of throwables and threads.
#include "runtime/natives/stack_trace.h"

#include <unordered_map>

#include "classfile/null_message.h"
#include "runtime/natives/table.h"
#include "vm/classes/loading.h"
#include "vm/classes/unloading.h"
#include "vm/execution/backtrace.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/safepoints.h"

namespace runtime {
namespace {

constexpr std::string_view kElement = "java/lang/StackTraceElement";
LibraryClass element_class{kElement};
LibraryField<Object*> element_mirror{kElement, "declaringClassObject"};
LibraryField<Object*> element_class_name{kElement, "declaringClass"};
LibraryField<Object*> element_method_name{kElement, "methodName"};
LibraryField<Object*> element_file_name{kElement, "fileName"};
LibraryField<std::int32_t> element_line{kElement, "lineNumber"};
LibraryField<Object*> element_loader_name{kElement, "classLoaderName"};
LibraryField<Object*> element_module_name{kElement, "moduleName"};
LibraryField<Object*> element_module_version{kElement, "moduleVersion"};
LibraryField<std::int64_t> traced_thread_id{"java/lang/Thread", "tid"};
LibraryField<Object*> loader_name{"java/lang/ClassLoader", "name"};

Handle fill_in_stack_trace(Thread& thread, Handle throwable) {
  fill_in_backtrace(thread, throwable);
  return throwable;
}

const NativeTable throwable_natives{"java/lang/Throwable", {{"fillInStackTrace", native_entry<fill_in_stack_trace>}}};

Handle explain_null_pointer(Thread& thread, Handle exception) {
  const std::optional<Activation> origin = origin_of(thread, exception);
  if (!origin || origin->method->is(classfile::kNative)) return {};
  const Method& method = *origin->method;
  const auto message = classfile::describe_null_access(*method.holder->file, *method.info, origin->bci);
  return message ? new_string(thread, *message) : Handle();
}

const NativeTable null_pointer_natives{"java/lang/NullPointerException",
                                       {{"getExtendedNPEMessage", native_entry<explain_null_pointer>}}};

void describe_backtrace(Thread& thread, Handle elements, Handle backtrace, std::int32_t depth) {
  if (depth == 0) return;
  std::size_t index = 0;
  for (const Activation activation : read_backtrace(thread, backtrace, depth))
    describe_activation(thread, Handle(thread, element(thread, elements, index++)), activation);
}

const NativeTable element_natives{kElement, {{"initStackTraceElements", native_entry<describe_backtrace>}}};

Handle new_trace(Thread& thread, const std::vector<Activation>& activations) {
  Class& klass = element_class.initialized(thread);
  std::vector<Handle> elements;
  for (const Activation activation : activations) {
    elements.push_back(new_instance(thread, klass));
    describe_activation(thread, elements.back(), activation);
  }
  return new_array_of(thread, klass, elements);
}

/// Null for a thread that is not alive, or is virtual and not mounted.
std::vector<Handle> traces_of(Thread& thread, const std::vector<Handle>& java_threads) {
  struct Sample {
    std::optional<std::vector<Activation>> activations;
    std::vector<gc::Slot*> pins;
  };
  // By thread identifier. The handshake changes only the values, each on behalf of one thread.
  std::unordered_map<std::int64_t, Sample> samples;
  for (const Handle java_thread : java_threads) samples[traced_thread_id.get(java_thread)];
  const auto take_sample = [&](Thread& active, Object* java_thread, Thread& stack) {
    const auto sample = java_thread ? samples.find(traced_thread_id.get(java_thread)) : samples.end();
    if (sample == samples.end()) return;
    for (const Activation activation : sample->second.activations.emplace(visible_activations(stack)))
      if (gc::Slot* pin = pin_class(active, *activation.method->holder)) sample->second.pins.push_back(pin);
  };
  {
    const Stopped stopped(thread);
    handshake_all([&](Thread& active) {
      const Thread* innermost_virtual = &active;
      while (innermost_virtual && !innermost_virtual->is_virtual) innermost_virtual = innermost_virtual->parent;
      if (innermost_virtual) take_sample(active, active.java_thread, active);
      take_sample(active, active.carrier_thread, innermost_virtual ? *innermost_virtual->parent : active);
    });
  }
  for (const auto& [id, sample] : samples) {
    for (gc::Slot* pin : sample.pins) {
      thread.handles.push(load(thread, *pin));
      unpin_class(thread, pin);
    }
  }
  std::vector<Handle> traces;
  for (const Handle java_thread : java_threads) {
    const auto& activations = samples[traced_thread_id.get(java_thread)].activations;
    traces.push_back(activations ? new_trace(thread, *activations) : Handle());
  }
  return traces;
}

Handle trace_of(Thread& thread, Handle java_thread) { return traces_of(thread, {java_thread}).front(); }

Handle dump_threads(Thread& thread, Handle array) {
  std::vector<Handle> java_threads;
  for (std::int32_t i = 0; i < array.array()->length; ++i) java_threads.emplace_back(thread, element(thread, array, i));
  return new_array_of(thread, array_class_of(thread, element_class.loaded(thread)), traces_of(thread, java_threads));
}

const NativeTable thread_trace_natives{
    "java/lang/Thread", {{"getStackTrace0", native_entry<trace_of>}, {"dumpThreads", native_entry<dump_threads>}}};

}  // namespace

void describe_activation(Thread& thread, Handle element, Activation activation) {
  const HandleScope scope(thread);
  const Class& holder = *activation.method->holder;
  element_mirror.set(thread, element, mirror_of(thread, holder));
  element_class_name.set(thread, element, intern(thread, holder.java_name()));
  element_method_name.set(thread, element, intern(thread, activation.method->name));
  element_file_name.set(thread, element, string_or_null(thread, holder.file->source_file));
  element_line.set(element, activation.line());
  element_module_name.set(thread, element, string_or_null(thread, holder.module().name));
  element_module_version.set(thread, element, string_or_null(thread, holder.module().version));
  if (Object* loader = holder.loader->object(thread))
    element_loader_name.set(thread, element, loader_name.get(thread, loader));
}

}  // namespace runtime
