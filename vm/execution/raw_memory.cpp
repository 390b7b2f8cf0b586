#include "vm/execution/raw_memory.h"

#include <csetjmp>
#include <utility>

#include "vm/execution/exceptions.h"
#include "vm/vm.h"

namespace vm {
namespace {

thread_local sigjmp_buf* end_of_access = nullptr;

}  // namespace

void access_raw_memory(Thread& thread, support::FunctionRef<void()> access) {
  sigjmp_buf end;
  if (sigsetjmp(end, false) != 0) {
    has_mapped_files = true;  // if only by a native library
    throw_new(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
  }
  end_of_access = &end;
  // The handler must see the pointer for exactly as long as the access lasts.
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  end_of_access = nullptr;
}

void abandon_raw_access() {
  if (end_of_access) siglongjmp(*std::exchange(end_of_access, nullptr), 1);
}

}  // namespace vm
