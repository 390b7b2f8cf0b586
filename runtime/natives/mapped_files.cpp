#include "runtime/natives/mapped_files.h"

#include <csignal>

#include "vm/classes/class.h"
#include "vm/execution/compiled_code.h"
#include "vm/execution/raw_memory.h"
#include "vm/vm.h"

namespace runtime {
namespace {

struct sigaction crash_action;

void on_bus_error(int /*signal*/, siginfo_t* cause, void* context) {
  if (cause->si_code == BUS_ADRERR) {
    vm::abandon_raw_access();
    greg_t& instruction = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
    if (const vm::CompiledCode* code = vm::find_code(instruction); code && code->measure_instruction) {
      instruction += static_cast<greg_t>(code->measure_instruction(vm::from_word<const std::uint8_t*>(instruction)));
      vm::Thread::current()->has_faulted = true;
      return;
    }
  }
  // A fault happens again, and a signal that was sent must be.
  sigaction(SIGBUS, &crash_action, nullptr);
  if (cause->si_code <= 0) std::raise(SIGBUS);
}

}  // namespace

void survive_truncated_files() {
  struct sigaction action = {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;  // so that leaving the handler need not restore the mask
  sigaction(SIGBUS, &action, &crash_action);
}

void note_native_method(const vm::Method& method) {
  if (method.name == "map0" && method.holder->is_boot_class("sun/nio/ch/UnixFileDispatcherImpl"))
    vm::has_mapped_files = true;
}

}  // namespace runtime
