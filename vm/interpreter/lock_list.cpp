#include "vm/interpreter/lock_list.h"

#include <utility>

#include "vm/interpreter/handlers.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/threads/monitors.h"

namespace vm {
namespace {

/// The list is made of arrays of two.
enum : std::uint8_t { kLock, kRest };

constexpr std::string_view kUnbalanced = "java/lang/IllegalMonitorStateException";

void enter_and_list(Thread& thread, Step& step, Word* r) {
  const Handle object(thread, object_in(r[step.a]));
  if (!object) throw_null_pointer(thread);
  const std::array parts{object, Handle(thread.lock_list)};
  const Handle pair = new_array_of(thread, object_class.loaded(thread), parts);
  monitor_enter(thread, object);
  make_lock_findable(thread, *object);
  *thread.lock_list = *pair;
}

void unlist_and_exit(Thread& thread, Step& step, Word* r) {
  Object* object = object_in(r[step.a]);
  if (!object) throw_null_pointer(thread);
  Object* previous = nullptr;
  Object* pair = *thread.lock_list;
  while (pair && element(thread, pair, kLock) != object) previous = std::exchange(pair, element(thread, pair, kRest));
  if (!pair) throw_new(thread, kUnbalanced);
  if (previous) {
    set_element(thread, previous, kRest, element(thread, pair, kRest));
  } else {
    *thread.lock_list = element(thread, pair, kRest);
  }
  monitor_exit(thread, Handle(thread, object));
}

}  // namespace

Word interpret_with_lock_list(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  return VmCall(*thread, __builtin_frame_address(0)).run([&] {
    Object** outer_list = std::exchange(thread->lock_list, thread->handles.push(nullptr));
    const Word result = interpret(thread, a0, a1, a2, a3, method);
    Object* pair = *std::exchange(thread->lock_list, outer_list);
    if (!pair) return result;
    for (; pair; pair = element(*thread, pair, kRest)) try_monitor_exit(*thread, element(*thread, pair, kLock));
    throw_new(*thread, kUnbalanced);
  });
}

StepHandler lock_list_handler(classfile::Op op) {
  return op == classfile::Op::monitor_enter ? slowly<enter_and_list> : slowly<unlist_and_exit>;
}

}  // namespace vm
