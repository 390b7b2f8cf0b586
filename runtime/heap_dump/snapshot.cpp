#include "runtime/heap_dump/snapshot.h"

#include "gc/object/root_table.h"
#include "gc/object/slots.h"
#include "vm/execution/frame_cursor.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/carrier.h"
#include "vm/threads/fiber.h"
#include "vm/threads/safepoints.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using namespace vm;

LibraryField<Object*> collectors_link{"java/lang/ref/Reference", "discovered"};

/// Adds the calls that the cursor's next frame stands for.
void add_activations(FrameCursor cursor, HeapSnapshot::Stack& stack) {
  const auto add = [&](Activation activation) {
    stack.push_back(activation);
    return true;
  };
  cursor.step(
      [&](Frame& record) { return !activation_of(record) || add(*activation_of(record)); },
      [&](const CompiledCode& code, const CompiledFrame& frame) { return code.for_each_activation(frame, add); });
}

}  // namespace

void bring_up_to_date(Thread& active) {
  heap().catch_up(active);
  active.carrier->watermark.help();
}

void HeapSnapshot::take(Thread& thread, support::FunctionRef<void(const HeapSnapshot&)> use) {
  const Stopped stopped(thread);
  pause_all([&] {
    for_each_paused_thread([](Thread& active) {
      bring_up_to_date(active);
      thaw_all_stacks(active);
    });
    use(HeapSnapshot(thread));
  });
}

HeapSnapshot::HeapSnapshot(Thread& thread) : thread_(thread) {
  for_each_paused_thread([&](Thread& active) { find_thread_roots(active); });
  find_table_roots();
  while (!unscanned_.empty()) {
    Object* object = unscanned_.back();
    unscanned_.pop_back();
    scan(object);
  }
}

Object* HeapSnapshot::read(Object* object, std::size_t offset) const {
  // A cycle chains the references that it has found through this field, which keeps none of them alive.
  if (object->klass().is_reference() && offset == collectors_link.offset()) return nullptr;
  // What peek() gives may be read here: only a pause could end the marking that has yet to find it.
  return object_at(gc::peek(thread_, object->at<gc::Slot>(offset)));
}

Object* HeapSnapshot::mirror(const Class& klass) const { return mirror_of(thread_, klass); }

void HeapSnapshot::find_table_roots() {
  for (const auto& [set, slot] : heap().roots().strong_slots()) {
    Object* object = load(thread_, *slot);
    if (!object) continue;
    const bool is_class = is_mirror(object) && class_of_mirror(object).is_permanent();
    add_root({object, set->name == "JNI global references" ? RootKind::jni_global
                      : is_class                           ? RootKind::permanent_class
                                                           : RootKind::other});
  }
}

void HeapSnapshot::find_thread_roots(Thread& active) {
  const auto begin_stack = [&](Object* java_thread) {
    if (!java_thread) return false;
    add_root({java_thread, RootKind::thread, std::uint32_t(stacks_.size())});
    stacks_.emplace_back();
    return true;
  };
  // For a moment after it mounts, a virtual thread is not yet the current one. Its frames then count as the carrier's.
  bool is_in_virtual_thread = active.java_thread != active.carrier_thread;
  bool has_thread = begin_stack(active.java_thread);
  for (Thread* stack = &active; stack; stack = stack->parent) {
    find_stack_roots(*stack, has_thread);
    if (stack->is_virtual && std::exchange(is_in_virtual_thread, false))
      has_thread = begin_stack(active.carrier_thread);
  }
  if (is_in_virtual_thread) begin_stack(active.carrier_thread);
  for (Object* object : {active.pending_exception, active.scoped_value_cache}) add_root({object, RootKind::other});
}

void HeapSnapshot::find_stack_roots(Thread& stack, bool has_thread) {
  Stack unused;
  Stack& calls = has_thread ? stacks_.back() : unused;
  const auto add = [&](Object* object, RootKind kind) {
    if (!has_thread) return add_root({object, RootKind::other});
    add_root({object, kind, std::uint32_t(stacks_.size() - 1), std::uint32_t(calls.size() - 1)});
  };
  stack.handles.for_each([&](Object*& handle) { add(handle, RootKind::handle); });

  // Methods that were inlined share a frame, whose references go to the outermost.
  FrameCursor cursor(stack);
  do {
    add_activations(cursor, calls);
  } while (visit_next_frame(
      cursor, [&](gc::Address& local) { add(object_at(local), RootKind::frame); },
      [&](gc::Slot& keeper) { add(load(thread_, keeper), RootKind::frame); }));
  for (const Activation call : calls) reach(mirror(*call.method->holder));
}

void HeapSnapshot::add_root(Root root) {
  if (!root.object) return;
  roots_.push_back(root);
  reach(root.object);
}

void HeapSnapshot::reach(Object* object) {
  if (object && objects_.insert(object)) unscanned_.push_back(object);
}

void HeapSnapshot::scan(Object* object) {
  if (!object->klass().is_permanent()) reach(mirror(object->klass()));
  if (is_mirror(object)) {
    const Class& klass = *classes_.emplace_back(&class_of_mirror(object));
    if (klass.super) reach(mirror(*klass.super));
  }
  const gc::Address address = address_of(object);
  gc::for_each_slot(address, gc::shape_of(address),
                    [&](gc::Slot& slot) { reach(read(object, to_word(&slot) - to_word(object))); });
}

}  // namespace runtime
