#include "runtime/jni/native_methods.h"

#include <ffi.h>

#include <memory>
#include <vector>

#include "runtime/jdk.h"
#include "runtime/jni/function.h"
#include "runtime/process.h"
#include "support/crash_stack.h"
#include "support/fatal.h"
#include "vm/classes/loader.h"
#include "vm/execution/calls.h"
#include "vm/execution/native_entry.h"
#include "vm/objects/strings.h"
#include "vm/threads/fiber.h"
#include "vm/threads/monitors.h"

namespace runtime::jni {
namespace {

LibraryMethod find_in_loaded_libraries{
    "java/lang/ClassLoader", "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"};

ffi_type* c_type(Type type) {
  switch (type) {
    case Type::boolean: return &ffi_type_uint8;
    case Type::byte: return &ffi_type_sint8;
    case Type::char_: return &ffi_type_uint16;
    case Type::short_: return &ffi_type_sint16;
    case Type::int_: return &ffi_type_sint32;
    case Type::long_: return &ffi_type_sint64;
    case Type::float_: return &ffi_type_float;
    case Type::double_: return &ffi_type_double;
    case Type::void_: return &ffi_type_void;
    default: return &ffi_type_pointer;
  }
}

/// How to call one method's C function. It lasts as long as the method.
struct Binding final : NativeBinding {
  explicit Binding(const Method& method) : java_types(method.argument_types()) {
    c_types.assign(method.is_static() ? 2 : 1, &ffi_type_pointer);  // the JNIEnv, and the class
    for (const Type type : java_types) c_types.push_back(c_type(type));
    const ffi_status status =
        ffi_prep_cif(&call, FFI_DEFAULT_ABI, c_types.size(), c_type(method.result), c_types.data());
    support::check(status == FFI_OK, "libffi refuses a native method's signature");
  }

  static Binding& of(Method& method) {
    // Acquire pairs with the release that publishes a binding.
    NativeBinding* existing = method.native_binding.load(std::memory_order_acquire);
    if (existing) return *static_cast<Binding*>(existing);
    auto ours = std::make_unique<Binding>(method);
    if (method.native_binding.compare_exchange_strong(existing, ours.get(), std::memory_order_acq_rel))
      return *ours.release();
    return *static_cast<Binding*>(existing);
  }

  std::vector<Type> java_types;
  std::vector<ffi_type*> c_types;
  ffi_cif call;
  std::atomic<void*> function = nullptr;  ///< relaxed: it points at code, which the dynamic linker has published
};

/// The escapes of the JNI specification, chapter 2.
std::string mangle(Thread& thread, std::string_view name) {
  std::string mangled;
  for (const char16_t unit : to_utf16(thread, new_string(thread, name))) {
    const bool is_plain = (unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9');
    switch (unit) {
      case '/': mangled += "_"; break;
      case '_': mangled += "_1"; break;
      case ';': mangled += "_2"; break;
      case '[': mangled += "_3"; break;
      default: mangled += is_plain ? std::string(1, char(unit)) : fmt::format("_0{:04x}", unsigned{unit});
    }
  }
  return mangled;
}

void* find_function(Thread& thread, const Method& method) {
  const HandleScope scope(thread);
  const Class& holder = *method.holder;
  const std::string short_name = fmt::format("Java_{}_{}", mangle(thread, holder.name), mangle(thread, method.name));
  const std::string parameters = mangle(thread, method.descriptor.substr(1, method.descriptor.find(')') - 1));
  const std::string names[] = {short_name, short_name + "__" + parameters};

  for (const std::string& name : names)
    if (void* function = holder.loader->is_boot() ? find_in_libjava(name.c_str()) : nullptr) return function;
  const Handle loader(thread, holder.loader->object(thread));
  for (const std::string& name : names) {
    const Word function = call<Word>(thread, find_in_loaded_libraries, loader, mirror_handle(thread, holder),
                                     new_string(thread, name), new_string(thread, method.name));
    if (function) return from_word<void*>(function);
  }
  const bool is_hotspots = holder.loader->is_boot() && holder.name.starts_with("jdk/");
  throw_formatted(thread, "java/lang/UnsatisfiedLinkError", "'{}'{}", method.source_signature(),
                  is_hotspots ? " is a part of HotSpot that minivm does not support" : "");
}

Word call_function(Thread& thread, Method& method, const IncomingArguments& incoming) {
  const Pinned pinned(thread);
  const GuardedStack guarded(fiber_stack_of(thread));
  support::reserve_stack_for_crash_report();
  Binding& binding = Binding::of(method);

  // libffi takes a pointer to each argument. On a little-endian machine a Word will do for any narrower type.
  std::array<Word, kMaxArguments + 2> values;
  std::array<void*, kMaxArguments + 2> pointers;
  std::size_t count = 0;
  const auto pass = [&](Word value) {
    values[count] = value;
    pointers[count] = &values[count];
    ++count;
  };
  pass(to_word(environment_of(thread)));
  if (method.is_static()) pass(to_word(mirror_handle(thread, *method.holder).slot()));
  for (std::size_t i = 0; i < binding.java_types.size(); ++i)
    pass(binding.java_types[i] == Type::reference ? to_word(incoming.get<Handle>(i).slot()) : incoming[i]);

  void* function = binding.function.load(std::memory_order_relaxed);
  if (!function) {
    function = find_function(thread, method);
    binding.function.store(function, std::memory_order_relaxed);
  }

  // A handle of our own, because native code may delete its arguments.
  const Handle receiver(thread, *handle_of(thread, from_word<jobject>(values[1])));
  Handle returned;
  Word result = 0;
  {
    const Synchronized lock(thread, method.is(classfile::kSynchronized) ? receiver : Handle());
    {
      const InNativeCode in_native_code(thread);
      wait_if_exiting();
      ffi_call(&binding.call, FFI_FN(function), &result, pointers.data());
    }
    if (thread.pending_exception) return 0;
    if (method.result == Type::reference) returned = handle_of(thread, from_word<jobject>(result));
  }
  if (method.result == Type::boolean) return result != 0;
  return method.result == Type::reference ? to_word(*returned) : result;
}

}  // namespace

Word call_native_method(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  return VmCall(*thread, __builtin_frame_address(0), method).run([&] {
    return call_function(*thread, *method, IncomingArguments(*thread, a0, a1, a2, a3));
  });
}

void set_native_function(Method& method, void* function) {
  Binding::of(method).function.store(function, std::memory_order_relaxed);
}

}  // namespace runtime::jni
