/// The functions that compiled code calls.
#pragma once

#include <cstdint>

#include "vm/core/object.h"
#include "vm/interpreter/method_code.h"

namespace jit::helpers {

using vm::Class;
using vm::Object;
using vm::Thread;

// Those marked preserve_most are slow paths inside hot code: they save the general registers, so the fast path need
// not.

// Safepoints. One that throws leaves the exception pending.

[[clang::preserve_most]] void poll(Thread& thread);
/// Checks the stack, and polls.
void enter_method(Thread& thread);

Object* new_object(Thread& thread, Class& klass);
Object* new_array(Thread& thread, Class& klass, std::int32_t length);
/// The lengths are in Thread::extra_arguments.
Object* new_multi_array(Thread& thread, Class& klass, std::int32_t dimensions);

void link(Thread& thread, vm::MethodCode& code, std::uint32_t index);
void initialize(Thread& thread, Class& klass);
vm::Method* select(Thread& thread, Class& receiver, vm::Method& resolved);
void monitor_enter(Thread& thread, Object* object);
/// Null stands for an object that was replaced by scalars, and is not locked.
void monitor_exit(Thread& thread, Object* object);

void throw_null_pointer(Thread& thread);
void throw_out_of_bounds(Thread& thread, std::int32_t index, std::int32_t length);
void throw_division_by_zero(Thread& thread);
void throw_class_cast(Thread& thread, Class& from, Class& to);
void throw_array_store(Thread& thread, Class& value);
void throw_not_implemented(Thread& thread, Class& receiver, Class& interface);
void throw_foreign_receiver(Thread& thread, Class& receiver, Class& interface);

// No safepoints.

[[clang::preserve_most]] Object* load_slow(Thread& thread, gc::Slot& slot);
[[clang::preserve_most]] void store_slow(Thread& thread, gc::Slot& slot, Object* value);
[[clang::preserve_most]] void report_store(Thread& thread, gc::Slot& slot, Object* value);
[[clang::preserve_most]] bool is_subtype(const Class& klass, const Class& super);

/// Whether a handler whose class was not loaded at compile time catches the pending exception.
bool catches(Thread& thread, vm::MethodCode& code, const classfile::Handler& handler);
Object* compare_and_exchange(Thread& thread, Object* holder, std::int64_t offset, Object* expected, Object* desired);
Object* exchange(Thread& thread, Object* holder, std::int64_t offset, Object* value);
Object* peek(Thread& thread, Object* holder, std::int64_t offset);
void clear_referent(Thread& thread, Object* reference, std::int64_t offset);
std::int32_t identity_hash(Thread& thread, Object* object);
/// For -XX:+StressDeopt: now and then, false.
bool passes_at_random(Thread& thread);

}  // namespace jit::helpers
