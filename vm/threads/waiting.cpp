#include "vm/threads/waiting.h"

#include "vm/execution/exceptions.h"
#include "vm/objects/library.h"
#include "vm/threads/java_thread.h"

namespace vm {
namespace {

LibraryField<bool> interrupted{"java/lang/Thread", "interrupted"};

}  // namespace

void interrupt(Object* java_thread) {
  if (Carrier* target = carrier_of(java_thread)) {
    target->permit.signal();
    target->wakeup.signal();
  }
}

bool is_interrupted(Thread& thread) { return thread.carrier_thread && interrupted.get(thread.carrier_thread); }

void throw_if_interrupted(Thread& thread, const char* message) {
  if (!is_interrupted(thread)) return;
  interrupted.set(thread.carrier_thread, false);
  throw_new(thread, "java/lang/InterruptedException",
            message ? std::optional<std::string_view>(message) : std::nullopt);
}

void sleep(Thread& thread, std::chrono::nanoseconds duration) {
  const Deadline deadline = deadline_after(duration);
  {
    const StatusScope status(thread, ThreadStatus::sleeping);
    while (!is_interrupted(thread) && !has_passed(deadline)) {
      const Stopped stopped(thread);
      thread.carrier->wakeup.take(deadline);
    }
  }
  throw_if_interrupted(thread, "sleep interrupted");
}

void park(Thread& thread, Deadline deadline) {
  if (thread.carrier->permit.try_take() || is_interrupted(thread)) return;
  const StatusScope status(thread, deadline ? ThreadStatus::parked_timed : ThreadStatus::parked);
  const Stopped stopped(thread);
  thread.carrier->permit.take(deadline);
}

void unpark(Object* java_thread) {
  if (Carrier* target = java_thread ? carrier_of(java_thread) : nullptr) target->permit.signal();
}

}  // namespace vm
