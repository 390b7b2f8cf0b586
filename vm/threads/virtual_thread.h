/// How a virtual thread waits in a monitor without its carrier (JEP 491).
///
/// The VM puts java.lang.VirtualThread in a transitional state and suspends the fiber. The library does the rest: it
/// times waits out, delivers interrupts, and reschedules the threads that the VM lists as unblocked.
#pragma once

#include "vm/core/handle.h"
#include "vm/threads/event.h"

namespace vm {

bool can_unmount(const Thread& thread);

/// The current virtual thread, for as long as it is in one of a monitor's lists. That keeps it alive.
class Unmounted {
public:
  explicit Unmounted(Thread& thread);
  ~Unmounted();
  Unmounted(const Unmounted&) = delete;

  /// The thread's own. Each returns when there is a reason to look again; or at once with false, if the heap has no
  /// room for the stack's references. Safepoints.
  bool block();
  bool wait(Deadline deadline);

  /// The monitor's owner's. Either may come before the thread has left its carrier.
  void notify(Thread& caller);
  void unblock(Thread& caller);

private:
  bool leave_carrier_as(std::int32_t state);

  Thread& thread_;
  gc::Slot* object_;
};

/// For the library's unblocker thread: waits for a list of threads, linked through VirtualThread.next.
Handle take_unblocked_threads(Thread& thread);

}  // namespace vm
