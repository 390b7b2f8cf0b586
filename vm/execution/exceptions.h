/// Java exceptions in C++ code.
///
/// The exception object waits in Thread::pending_exception, while a C++ `Thrown` unwinds the VM's own frames. It
/// stops at the VmCall through which Java code came in: no C++ exception ever crosses a Java frame.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "classfile/error.h"
#include "vm/core/handle.h"

namespace vm {

constexpr std::string_view kIllegalAccess = "java/lang/IllegalAccessError";
constexpr std::string_view kIncompatible = "java/lang/IncompatibleClassChangeError";

struct Thrown {};

[[noreturn]] void throw_object(Thread& thread, Ref exception);

/// Throws a new instance of a boot class such as "java/lang/NullPointerException".
[[noreturn]] void throw_new(Thread& thread, std::string_view class_name, std::optional<std::string_view> message = {},
                            Handle cause = {});

template <class... Args>
[[noreturn]] void throw_formatted(Thread& thread, std::string_view class_name, fmt::format_string<Args...> format,
                                  Args&&... args) {
  throw_new(thread, class_name, fmt::vformat(format, fmt::make_format_args(args...)));
}

/// Throws the Java error that a classfile::Error stands for.
[[noreturn]] void throw_class_error(Thread& thread, const classfile::Error& error);

/// Constructs a throwable, with its (String) constructor if there is a message.
Handle new_throwable(Thread& thread, Class& klass, std::optional<std::string_view> message, Handle cause = {});

/// In a `catch (const Thrown&)`: takes the exception, so that none is pending.
Handle take_exception(Thread& thread);

/// What the bytecodes throw, with stock java's messages.
Handle new_null_pointer(Thread& thread);
Handle new_out_of_bounds(Thread& thread, std::int32_t index, std::int32_t length);
Handle new_division_by_zero(Thread& thread);
Handle new_class_cast(Thread& thread, const Class& from, const Class& to);
[[noreturn]] void throw_null_pointer(Thread& thread);
[[noreturn]] void throw_array_store(Thread& thread, const Class& value);

/// These run no Java code, and only the first allocates.
[[noreturn]] void throw_stack_overflow(Thread& thread);
[[noreturn]] void throw_out_of_memory(Thread& thread);
[[noreturn]] void throw_out_of_class_space(Thread& thread);
void preallocate_errors(Thread& thread);

/// For recursion with no Java frame in between, which would check. It may use half of the stack's reserve.
void check_stack_depth(Thread& thread);

}  // namespace vm
