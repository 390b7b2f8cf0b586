#include "support/os_cpu.h"
#include "vm/threads/carrier.h"
#include "vm/vm.h"

namespace vm {

/// No safepoint, so the frame's result needs no handle.
extern "C" [[gnu::used, gnu::visibility("hidden")]] void* minivm_pass_barrier() {
  const support::Seconds start = support::uptime();
  Thread& thread = *Thread::current();
  void* destination = thread.carrier->watermark.pass_barrier();
  heap().record_delay(thread, gc::DelayKind::stack, start);
  return destination;
}

// An Entry's result is in rax, and its caller expects no other scratch register to have been kept.
[[gnu::naked]] void return_barrier() {
  asm(R"(
    push %rax
    push %rax
    call minivm_pass_barrier
    mov %rax, 8(%rsp)
    pop %rax
    ret
  )");
}

}  // namespace vm
