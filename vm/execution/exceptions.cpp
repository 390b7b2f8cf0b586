#include "vm/execution/exceptions.h"

#include <array>
#include <utility>

#include "support/fatal.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"
#include "vm/classes/origins.h"
#include "vm/execution/backtrace.h"
#include "vm/execution/calls.h"
#include "vm/execution/out_of_memory.h"
#include "vm/objects/allocation.h"
#include "vm/objects/strings.h"
#include "vm/threads/fiber.h"

namespace vm {
namespace {

LibraryClass stack_overflow_error{"java/lang/StackOverflowError"};
LibraryClass out_of_memory_error{"java/lang/OutOfMemoryError"};

/// OutOfMemoryErrors with one message. Each but the last has room for a stack trace and is thrown once. The last has
/// none, and serves from then on.
class SpareErrors {
public:
  bool is_ready() const { return roots_.back() != nullptr; }

  void fill(Thread& thread, std::string_view text) {
    constexpr std::int32_t kDepth = 32;
    text_ = text;
    const Handle message = new_string(thread, text);
    for (gc::Slot*& root : roots_) {
      const Handle error = new_instance(thread, out_of_memory_error.initialized(thread));
      detail_message.set(thread, error, message);
      reserve_backtrace(thread, error, &root == &roots_.back() ? 0 : kDepth);
      root = add_permanent_root(thread, *error);
    }
  }

  [[noreturn]] void throw_next(Thread& thread) {
    report_out_of_memory(thread, text_);
    Object* error = load(thread, *roots_[std::min(thrown_++, roots_.size() - 1)]);
    refill_backtrace(thread, error);
    throw_object(thread, error);
  }

private:
  std::string_view text_;
  std::array<gc::Slot*, 8> roots_{};
  std::atomic<std::size_t> thrown_ = 0;
};

SpareErrors heap_errors;
SpareErrors class_space_errors;

Handle new_boot_throwable(Thread& thread, std::string_view class_name, std::optional<std::string_view> message = {},
                          Handle cause = {}) {
  if (!thread.java_thread && !heap_errors.is_ready())
    support::fatal("{} early in the boot: {}", class_name, message.value_or(""));
  thread.pending_exception = nullptr;
  return new_throwable(thread, LibraryClass(class_name).loaded(thread), message, cause);
}

}  // namespace

void throw_object(Thread& thread, Ref exception) {
  thread.pending_exception = *exception;
  throw Thrown();
}

Handle take_exception(Thread& thread) { return {thread, std::exchange(thread.pending_exception, nullptr)}; }

Handle new_throwable(Thread& thread, Class& klass, std::optional<std::string_view> message, Handle cause) {
  initialize(thread, klass);
  Method* constructor = klass.declared_method("<init>", message ? "(Ljava/lang/String;)V" : "()V");
  if (!constructor) throw_formatted(thread, "java/lang/NoSuchMethodError", "{}.<init>", klass.java_name());
  const Handle throwable = new_instance(thread, klass);
  if (message) {
    call(thread, *constructor, throwable, new_string(thread, *message));
  } else {
    call(thread, *constructor, throwable);
  }
  if (cause) throwable_cause.set(thread, throwable, cause);
  return throwable;
}

void throw_new(Thread& thread, std::string_view class_name, std::optional<std::string_view> message, Handle cause) {
  throw_object(thread, new_boot_throwable(thread, class_name, message, cause));
}

void throw_class_error(Thread& thread, const classfile::Error& error) {
  using Kind = classfile::Error::Kind;
  switch (error.kind()) {
    case Kind::unsupported_class_version: throw_new(thread, "java/lang/UnsupportedClassVersionError", error.what());
    case Kind::no_class_def_found: throw_new(thread, "java/lang/NoClassDefFoundError", error.what());
    case Kind::verify: throw_new(thread, "java/lang/VerifyError", error.what());
    case Kind::class_format: break;
  }
  throw_new(thread, "java/lang/ClassFormatError", error.what());
}

// The message is worked out from the backtrace, if anyone asks for it.
Handle new_null_pointer(Thread& thread) { return new_boot_throwable(thread, "java/lang/NullPointerException"); }

Handle new_out_of_bounds(Thread& thread, std::int32_t index, std::int32_t length) {
  return new_boot_throwable(thread, "java/lang/ArrayIndexOutOfBoundsException",
                            fmt::format("Index {} out of bounds for length {}", index, length));
}

Handle new_division_by_zero(Thread& thread) {
  return new_boot_throwable(thread, "java/lang/ArithmeticException", "/ by zero");
}

Handle new_class_cast(Thread& thread, const Class& from, const Class& to) {
  return new_boot_throwable(thread, "java/lang/ClassCastException",
                            fmt::format("class {} cannot be cast to class {} ({})", from.java_name(), to.java_name(),
                                        describe_origins(thread, from, to)));
}

void throw_null_pointer(Thread& thread) { throw_object(thread, new_null_pointer(thread)); }

void throw_array_store(Thread& thread, const Class& value) {
  throw_new(thread, "java/lang/ArrayStoreException", value.java_name());
}

void check_stack_depth(Thread& thread) {
  const Word depth = to_word(__builtin_frame_address(0));
  extend_stack_limit(thread, depth);
  if (depth < thread.stack_limit - kStackReserve / 2) throw_stack_overflow(thread);
}

void throw_stack_overflow(Thread& thread) {
  if (!heap_errors.is_ready()) support::fatal("the stack overflowed during the boot");
  const Handle error = new_instance(thread, stack_overflow_error.loaded(thread));
  fill_in_backtrace(thread, error);
  throw_object(thread, error);
}

void throw_out_of_memory(Thread& thread) {
  if (!heap_errors.is_ready()) support::fatal("the heap is too small to boot the class library: raise -Xmx");
  heap_errors.throw_next(thread);
}

void throw_out_of_class_space(Thread& thread) {
  if (!class_space_errors.is_ready()) support::give_up("the system refuses memory for classes. Is a ulimit too low?");
  class_space_errors.throw_next(thread);
}

void preallocate_errors(Thread& thread) {
  stack_overflow_error.initialized(thread);
  // Were one of these first needed with no stack or heap to spare, its class would be erroneous for good.
  for (const std::string_view name : {"java/lang/NullPointerException", "java/lang/ArithmeticException",
                                      "java/lang/ClassCastException", "java/lang/ExceptionInInitializerError"})
    LibraryClass(name).initialized(thread);

  heap_errors.fill(thread, "Java heap space");
  class_space_errors.fill(thread, "Metaspace");
}

}  // namespace vm
