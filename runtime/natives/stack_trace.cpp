/// The stack traces of throwables and threads.
#include "runtime/natives/stack_trace.h"

#include "classfile/null_message.h"
#include "runtime/diagnostics/thread_samples.h"
#include "runtime/natives/table.h"
#include "vm/classes/loading.h"
#include "vm/execution/backtrace.h"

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

/// Null for a thread that is not alive, or is virtual and not mounted.
std::vector<Handle> traces_of(Thread& thread, const std::vector<Handle>& java_threads) {
  SampleRequest request{.ids = std::unordered_set<std::int64_t>(), .with_stacks = true};
  for (const Handle java_thread : java_threads) request.ids->insert(id_of(java_thread));
  const std::vector<ThreadSample> samples = sample_threads(thread, request);
  std::vector<Handle> traces;
  for (const Handle java_thread : java_threads) {
    const ThreadSample* sample = find_sample(samples, id_of(java_thread));
    traces.push_back(sample ? new_trace(thread, sample->stack) : Handle());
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

Handle new_trace(Thread& thread, std::span<const Activation> activations) {
  Class& klass = element_class.initialized(thread);
  std::vector<Handle> elements;
  for (const Activation activation : activations) {
    elements.push_back(new_instance(thread, klass));
    describe_activation(thread, elements.back(), activation);
  }
  return new_array_of(thread, klass, elements);
}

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
