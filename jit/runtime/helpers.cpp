#include "jit/runtime/helpers.h"

#include <array>
#include <random>

#include "vm/classes/dispatch.h"
#include "vm/classes/initialization.h"
#include "vm/execution/frame.h"
#include "vm/execution/reserved_stack.h"
#include "vm/interpreter/linking.h"
#include "vm/objects/allocation.h"
#include "vm/threads/monitors.h"

namespace jit::helpers {
namespace {

/// Inlined, so that the frame address is that of the helper, which compiled code called.
template <class Body>
[[gnu::always_inline]] inline auto in_vm(Thread& thread, Body body) {
  return vm::VmCall(thread, __builtin_frame_address(0)).run(body);
}

}  // namespace

void poll(Thread& thread) {
  in_vm(thread, [&] { thread.poll(); });
}

void enter_method(Thread& thread) {
  const vm::Word depth = vm::to_word(__builtin_frame_address(0));
  in_vm(thread, [&] {
    if (depth < thread.stack_limit && !vm::may_use_reserved_stack(thread, depth)) vm::throw_stack_overflow(thread);
    thread.poll();
  });
}

Object* new_object(Thread& thread, Class& klass) {
  return in_vm(thread, [&] { return *vm::new_instance(thread, klass); });
}

Object* new_array(Thread& thread, Class& klass, std::int32_t length) {
  return in_vm(thread, [&] { return *vm::new_array(thread, klass, length); });
}

Object* new_multi_array(Thread& thread, Class& klass, std::int32_t dimensions) {
  std::array<std::int32_t, classfile::kMaxDimensions> lengths;
  for (std::int32_t index = 0; index < dimensions; ++index)
    lengths[index] = vm::from_word<std::int32_t>(thread.extra_arguments[index]);
  return in_vm(thread, [&] { return *vm::new_multi_array(thread, klass, std::span(lengths).first(dimensions)); });
}

void link(Thread& thread, vm::MethodCode& code, std::uint32_t index) {
  in_vm(thread, [&] { vm::link_step(thread, code, index); });
}

void initialize(Thread& thread, Class& klass) {
  in_vm(thread, [&] { vm::initialize(thread, klass); });
}

vm::Method* select(Thread& thread, Class& receiver, vm::Method& resolved) {
  return in_vm(thread, [&] { return &vm::select(thread, receiver, resolved); });
}

void monitor_enter(Thread& thread, Object* object) {
  if (vm::try_monitor_enter(thread, object)) return;
  in_vm(thread, [&] { vm::monitor_enter(thread, vm::Handle(thread, object)); });
}

void monitor_exit(Thread& thread, Object* object) {
  if (object && vm::try_monitor_exit(thread, object)) return;
  in_vm(thread, [&] { vm::throw_not_owner(thread); });
}

// Some programs catch these in their hot loops, and a C++ throw costs several times what the exception does.

void throw_null_pointer(Thread& thread) {
  in_vm(thread, [&] { thread.pending_exception = *vm::new_null_pointer(thread); });
}

void throw_out_of_bounds(Thread& thread, std::int32_t index, std::int32_t length) {
  in_vm(thread, [&] { thread.pending_exception = *vm::new_out_of_bounds(thread, index, length); });
}

void throw_division_by_zero(Thread& thread) {
  in_vm(thread, [&] { thread.pending_exception = *vm::new_division_by_zero(thread); });
}

void throw_class_cast(Thread& thread, Class& from, Class& to) {
  in_vm(thread, [&] { thread.pending_exception = *vm::new_class_cast(thread, from, to); });
}

void throw_array_store(Thread& thread, Class& value) {
  in_vm(thread, [&] { vm::throw_array_store(thread, value); });
}

void throw_not_implemented(Thread& thread, Class& receiver, Class& interface) {
  in_vm(thread, [&] { vm::check_implements(thread, receiver, interface); });
}

void throw_foreign_receiver(Thread& thread, Class& receiver, Class& interface) {
  in_vm(thread, [&] { vm::throw_foreign_receiver(thread, receiver, interface); });
}

Object* load_slow(Thread& thread, gc::Slot& slot) { return vm::object_at(gc::load_slow(thread, slot)); }

void store_slow(Thread& thread, gc::Slot& slot, Object* value) { gc::store_slow(thread, slot, vm::address_of(value)); }

void report_store(Thread& thread, gc::Slot& slot, Object* value) {
  gc::report_store(thread, slot, vm::address_of(value));
}

bool is_subtype(const Class& klass, const Class& super) { return klass.is_subtype_of(super); }

bool catches(Thread& thread, vm::MethodCode& code, const classfile::Handler& handler) {
  const Class* caught = code.caught_class(handler);
  return caught && thread.pending_exception->klass().is_subtype_of(*caught);
}

Object* compare_and_exchange(Thread& thread, Object* holder, std::int64_t offset, Object* expected, Object* desired) {
  return vm::object_at(gc::compare_and_exchange(thread, holder->at<gc::Slot>(offset), vm::address_of(expected),
                                                vm::address_of(desired)));
}

Object* exchange(Thread& thread, Object* holder, std::int64_t offset, Object* value) {
  return vm::object_at(gc::exchange(thread, holder->at<gc::Slot>(offset), vm::address_of(value)));
}

Object* peek(Thread& thread, Object* holder, std::int64_t offset) {
  return vm::object_at(gc::peek(thread, holder->at<gc::Slot>(offset)));
}

void clear_referent(Thread& thread, Object* reference, std::int64_t offset) {
  gc::clear_referent(thread, reference->at<gc::Slot>(offset));
}

std::int32_t identity_hash(Thread& thread, Object* object) { return object ? vm::identity_hash(thread, object) : 0; }

bool passes_at_random(Thread& /*thread*/) {
  thread_local std::minstd_rand random;
  return random() % 1000 != 0;
}

}  // namespace jit::helpers
