#include "support/os_cpu.h"
#include "vm/threads/carrier.h"
#include "vm/threads/fiber.h"
#include "vm/vm.h"

namespace vm {

// No safepoints, so the frame's result needs no handle.

extern "C" [[gnu::used, gnu::visibility("hidden")]] void* minivm_pass_barrier() {
  const support::Seconds start = support::uptime();
  Thread& thread = *Thread::current();
  void* destination = thread.carrier->watermark.pass_barrier();
  heap().record_delay(thread, gc::DelayKind::stack, start);
  return destination;
}

extern "C" [[gnu::used, gnu::visibility("hidden")]] void* minivm_pass_thaw_barrier() {
  return pass_thaw_barrier(*Thread::current());
}

// An Entry's result is in rax, and its caller expects no other scratch register to have been kept.
#define MINIVM_RETURN_THROUGH(function) \
  asm("push %rax; push %rax; call " #function "; mov %rax, 8(%rsp); pop %rax; ret")

[[gnu::naked]] void return_barrier() { MINIVM_RETURN_THROUGH(minivm_pass_barrier); }
[[gnu::naked]] void thaw_barrier() { MINIVM_RETURN_THROUGH(minivm_pass_thaw_barrier); }

}  // namespace vm
