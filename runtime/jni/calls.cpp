/// Calls from native code into Java. JNI has one function for each result type, kind of call and way to pass arguments.
#include <cstdarg>
#include <vector>

#include "runtime/jni/function.h"
#include "vm/classes/initialization.h"
#include "vm/execution/calls.h"
#include "vm/objects/allocation.h"

namespace runtime::jni {
namespace {

/// A C variadic call has promoted small integers to int, and float to double.
Argument next_argument(Thread& thread, Type type, std::va_list list) {
  switch (type) {
    case Type::reference: return handle_of(thread, va_arg(list, jobject));
    case Type::long_: return va_arg(list, jlong);
    case Type::float_: return static_cast<jfloat>(va_arg(list, jdouble));
    case Type::double_: return va_arg(list, jdouble);
    case Type::boolean: return static_cast<jboolean>(va_arg(list, jint)) != 0;
    default: return va_arg(list, jint);
  }
}

Argument next_argument(Thread& thread, Type type, const jvalue*& values) {
  const jvalue& value = *values++;
  switch (type) {
    case Type::reference: return handle_of(thread, value.l);
    case Type::boolean: return value.z != 0;
    case Type::byte: return value.b;
    case Type::char_: return value.c;
    case Type::short_: return value.s;
    case Type::int_: return value.i;
    case Type::float_: return value.f;
    case Type::double_: return value.d;
    default: return value.j;
  }
}

enum class Kind { virtual_, nonvirtual, static_, construct };

Handle allocate(Thread& thread, Class& klass) {
  check_instantiable(thread, klass, "java/lang/InstantiationException");
  initialize(thread, klass);
  return new_instance(thread, klass);
}

/// `subject` is the receiver, or the class. Source is a va_list or a pointer to jvalues.
template <class Source>
Word perform(Thread& thread, Kind kind, Handle subject, Method& method, Source source) {
  // Natives can recurse through here with no Java frame, which would check, in between.
  check_stack_depth(thread);
  if (kind == Kind::construct) subject = allocate(thread, class_of_mirror(subject));
  std::vector<Argument> arguments;
  if (kind != Kind::static_) {
    if (!subject) throw_null_pointer(thread);
    arguments.emplace_back(subject);
  }
  const std::vector<Type> types = method.argument_types();
  while (arguments.size() < types.size()) arguments.push_back(next_argument(thread, types[arguments.size()], source));

  const Word result = invoke(thread, kind == Kind::virtual_ ? select_for(thread, subject, method) : method, arguments);
  return kind == Kind::construct ? to_word(*subject) : result;
}

/// The three forms of one call. Only a nonvirtual one has an Ignored parameter: the class, which the method implies.
template <class Result, Kind kKind, class Subject, class... Ignored>
struct Call {
  template <class Source>
  static Result from(JNIEnv* /*env*/, Subject subject, Ignored... /*ignored*/, jmethodID method, Source source) {
    return enter<Result>([&](Thread& thread) {
      [[maybe_unused]] const Word result =
          perform(thread, kKind, handle_of(thread, subject), from_jni(thread, method), source);
      if constexpr (std::is_same_v<Result, jobject>) {
        return Handle(thread, from_word<Object*>(result));
      } else if constexpr (!std::is_void_v<Result>) {
        return from_word<Result>(result);
      }
    });
  }

  static Result variadic(JNIEnv* env, Subject subject, Ignored... ignored, jmethodID method, ...) {
    struct List {
      std::va_list arguments;
      ~List() { va_end(arguments); }
    } list;
    va_start(list.arguments, method);
    return from(env, subject, ignored..., method, list.arguments);
  }

  static void add(auto& with_ellipsis, auto& with_list, auto& with_array) {
    with_ellipsis = variadic;
    with_list = from;
    with_array = from;
  }
};

}  // namespace

void add_call_functions(FunctionTable& table) {
#define FORMS(Name) table.Name, table.Name##V, table.Name##A
#define ADD(Name, T, type)                                                              \
  Call<T, Kind::virtual_, jobject>::add(FORMS(Call##Name##Method));                     \
  Call<T, Kind::nonvirtual, jobject, jclass>::add(FORMS(CallNonvirtual##Name##Method)); \
  Call<T, Kind::static_, jclass>::add(FORMS(CallStatic##Name##Method));
  FOR_EACH_JNI_PRIMITIVE(ADD)
  ADD(Object, jobject, Type::reference)
  ADD(Void, void, Type::void_)
  Call<jobject, Kind::construct, jclass>::add(FORMS(NewObject));
#undef ADD
#undef FORMS
  table.AllocObject = function<allocate>;
}

}  // namespace runtime::jni
