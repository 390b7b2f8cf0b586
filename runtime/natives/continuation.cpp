/// Continuations, and the virtual threads that the library builds on them.
#include "runtime/natives/table.h"
#include "vm/threads/fiber.h"
#include "vm/threads/virtual_thread.h"

namespace runtime {
namespace {

/// A native_entry that stack traces do not show.
template <auto Function>
Word unseen_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* /*method*/) {
  [[clang::musttail]] return native_entry<Function>(thread, a0, a1, a2, a3, nullptr);
}

bool has_continuations(Thread& /*thread*/) { return true; }

const NativeTable continuation_support{"jdk/internal/vm/ContinuationSupport",
                                       {{"isSupported0", leaf_entry<has_continuations>}}};

void enter_fiber(Thread& thread, Handle continuation, bool /*has_started*/, bool is_virtual_thread) {
  run_continuation(thread, continuation, is_virtual_thread);
}

PinReason yield_fiber(Thread& thread) {
  const PinReason reason = pin_reason(thread);
  if (reason == PinReason::none) suspend(thread);
  return reason;
}

PinReason why_pinned(Thread& thread) { return pin_reason(thread); }

const NativeTable continuation_natives{"jdk/internal/vm/Continuation",
                                       {
                                           {"enterSpecial", unseen_entry<enter_fiber>},
                                           {"doYield", unseen_entry<yield_fiber>},
                                           {"isPinned0", leaf_entry<why_pinned>},
                                           {"pin", leaf_entry<enter_critical_section>},
                                           {"unpin", native_entry<leave_critical_section>},
                                       }};

const NativeTable virtual_thread_natives{"java/lang/VirtualThread",
                                         {
                                             {"takeVirtualThreadListToUnblock", native_entry<take_unblocked_threads>},
                                             // These tell JVMTI and JFR.
                                             {"notifyJvmtiStart", does_nothing},
                                             {"notifyJvmtiEnd", does_nothing},
                                             {"notifyJvmtiMount", does_nothing},
                                             {"notifyJvmtiUnmount", does_nothing},
                                             {"notifyJvmtiDisableSuspend", does_nothing},
                                             {"postPinnedEvent", does_nothing},
                                         }};

}  // namespace
}  // namespace runtime
