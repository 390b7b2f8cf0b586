/// Turns a plain C++ function into an entry of the JNI function table:
///
///   bool is_instance(Thread&, Handle object, Class& klass);
///   table.IsInstanceOf = function<is_instance>;
///
/// It runs with the thread running and may throw. References arrive as Handles, a jclass as its Class, and IDs as their
/// Method or Field; results go back the same way.
#pragma once

#include <type_traits>

#include "runtime/jni/environment.h"
#include "vm/classes/class.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/mirrors.h"

namespace runtime::jni {

using namespace vm;
using classfile::Type;

using FunctionTable = JNINativeInterface_;

/// Each file fills in its part of the table.
void add_array_functions(FunctionTable& table);
void add_call_functions(FunctionTable& table);
void add_class_functions(FunctionTable& table);
void add_field_functions(FunctionTable& table);
void add_reference_functions(FunctionTable& table);
void add_string_functions(FunctionTable& table);
void add_thread_functions(FunctionTable& table);

/// JNI spells types in the names of its functions, which only a macro can put together.
#define FOR_EACH_JNI_PRIMITIVE(DO)     \
  DO(Boolean, jboolean, Type::boolean) \
  DO(Byte, jbyte, Type::byte)          \
  DO(Char, jchar, Type::char_)         \
  DO(Short, jshort, Type::short_)      \
  DO(Int, jint, Type::int_)            \
  DO(Long, jlong, Type::long_)         \
  DO(Float, jfloat, Type::float_)      \
  DO(Double, jdouble, Type::double_)

/// The result of a function that gives JNI_ERR if it throws.
enum Status : jint { kOk = JNI_OK };

/// Runs `body` for native code, in a handle scope of its own. An exception is left pending. One that was pending
/// already steps aside meanwhile, since Java code cannot run under it.
void run_in_vm(Thread& thread, support::FunctionRef<void()> body);

template <class T>
decltype(auto) from_jni(Thread& thread, T value) {
  if constexpr (std::is_same_v<T, jclass>) {
    return class_of_mirror(handle_of(thread, value));
  } else if constexpr (std::is_convertible_v<T, jobject>) {
    return handle_of(thread, value);
  } else if constexpr (std::is_same_v<T, jmethodID>) {
    return *reinterpret_cast<Method*>(value);
  } else if constexpr (std::is_same_v<T, jfieldID>) {
    return *reinterpret_cast<Field*>(value);
  } else {
    return T{value};
  }
}

/// Enters the VM from native code, and gives what `body` returns as the JNI type Result.
template <class Result, class Body>
Result enter(Body body) {
  Thread& thread = *Thread::current();
  const Running running(thread);
  using Returned = decltype(body(thread));
  if constexpr (std::is_void_v<Result>) {
    run_in_vm(thread, [&] { body(thread); });
  } else if constexpr (std::is_same_v<Returned, Handle>) {
    Object* result = nullptr;
    run_in_vm(thread, [&] { result = *body(thread); });
    return static_cast<Result>(LocalReferences::innermost().add(thread, result));
  } else {
    Result result{};
    if constexpr (std::is_same_v<Returned, Status>) result = JNI_ERR;
    run_in_vm(thread, [&] { result = Result(body(thread)); });
    return result;
  }
}

template <auto Function>
struct Adapter {
  template <class Result, class... Parameters>
  using Pointer = Result (*)(JNIEnv*, Parameters...);

  template <class Result, class... Parameters>
  operator Pointer<Result, Parameters...>() const {
    return [](JNIEnv*, Parameters... arguments) {
      return enter<Result>([&](Thread& thread) { return Function(thread, from_jni(thread, arguments)...); });
    };
  }
};

template <auto Function>
inline constexpr Adapter<Function> function;

}  // namespace runtime::jni
