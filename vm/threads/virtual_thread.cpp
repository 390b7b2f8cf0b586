#include "vm/threads/virtual_thread.h"

#include <algorithm>

#include "gc/root_set.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/library.h"
#include "vm/threads/fiber.h"
#include "vm/vm.h"

namespace vm {
namespace {

/// Values of VirtualThread.state.
enum VirtualState : std::int32_t {
  kRunning = 2,
  kBlocking = 12,
  kBlocked = 13,
  kWaiting = 15,
  kWait = 16,
  kTimedWaiting = 17,
  kTimedWait = 18,
};

constexpr std::string_view kVirtualThread = "java/lang/VirtualThread";
LibraryField<std::int32_t> virtual_state{kVirtualThread, "state"};
LibraryField<bool> was_notified{kVirtualThread, "notified"};
LibraryField<std::int64_t> wait_millis{kVirtualThread, "timeout"};
LibraryField<bool> is_listed{kVirtualThread, "onWaitingList"};
LibraryField<Object*> next_listed{kVirtualThread, "next"};

/// Sequentially consistent, like the library's side of each of these fields.
template <class T>
std::atomic<T>& as_volatile(LibraryField<T>& field, Object* object) {
  return object->at<std::atomic<T>>(field.offset());
}

struct Unblocking {
  explicit Unblocking(Thread& thread) : first(add_permanent_root(thread, nullptr)) {}

  gc::RootSet waiting{heap(), "waiting virtual threads", gc::Strength::strong};
  gc::Slot* first;
  Event listed;
};

Unblocking& unblocking(Thread& thread) {
  static auto& unblocking = *new Unblocking(thread);
  return unblocking;
}

}  // namespace

bool can_unmount(const Thread& thread) {
  return thread.is_virtual && pin_reason(thread) == PinReason::none &&
         virtual_state.get(thread.java_thread) == kRunning;
}

Unmounted::Unmounted(Thread& thread)
    : thread_(thread), object_(unblocking(thread).waiting.add(thread, address_of(thread.java_thread))) {
  as_volatile(was_notified, thread.java_thread) = false;
}

Unmounted::~Unmounted() { unblocking(thread_).waiting.remove(thread_, object_); }

bool Unmounted::block() { return leave_carrier_as(kBlocking); }

bool Unmounted::wait(Deadline deadline) {
  if (!deadline) return leave_carrier_as(kWaiting);
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - std::chrono::steady_clock::now());
  wait_millis.set(thread_.java_thread, std::max<std::int64_t>(left.count(), 1));
  return leave_carrier_as(kTimedWaiting);
}

bool Unmounted::leave_carrier_as(std::int32_t state) {
  as_volatile(virtual_state, thread_.java_thread) = state;
  try {
    suspend(thread_);
    return true;
  } catch (const Thrown&) {
    thread_.pending_exception = nullptr;
    as_volatile(virtual_state, thread_.java_thread) = kRunning;
    return false;
  }
}

void Unmounted::notify(Thread& caller) {
  Object* object = load(caller, *object_);
  as_volatile(was_notified, object) = true;
  std::atomic<std::int32_t>& state = as_volatile(virtual_state, object);
  if (std::int32_t seen = state; seen == kWait || seen == kTimedWait) state.compare_exchange_strong(seen, kBlocked);
}

void Unmounted::unblock(Thread& caller) {
  Object* object = load(caller, *object_);
  if (as_volatile(is_listed, object).exchange(true)) return;
  gc::Slot& first = *unblocking(caller).first;
  for (Object* rest = load(caller, first);;) {
    next_listed.set(caller, object, rest);
    Object* found = object_at(gc::compare_and_exchange(caller, first, address_of(rest), address_of(object)));
    if (found == rest) break;
    rest = found;
  }
  unblocking(caller).listed.signal();
}

Handle take_unblocked_threads(Thread& thread) {
  Unblocking& list = unblocking(thread);
  for (;;) {
    if (Object* first = object_at(gc::exchange(thread, *list.first, gc::Address::null))) return {thread, first};
    const Stopped stopped(thread);
    list.listed.take(std::nullopt);
  }
}

}  // namespace vm
