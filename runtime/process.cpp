#include "runtime/process.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "support/exit_handlers.h"
#include "support/flag.h"

namespace runtime {
namespace {

support::Flag<bool> raises_file_limit{"MaxFDLimit", true, "Raise the limit on open files to its hard limit"};

/// Relaxed: a thread that reads it late is as one that was in the library already.
std::atomic<pid_t> exiting_thread = 0;

}  // namespace

void raise_process_limits() {
  rlimit files{};
  if (!*raises_file_limit || getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void exit_process(int status) {
  pid_t first = 0;
  if (exiting_thread.compare_exchange_strong(first, gettid(), std::memory_order_relaxed)) std::exit(status);
  wait_if_exiting();
  _exit(status);  // an exit handler has called back, and exits again
}

void wait_if_exiting() {
  const pid_t exiting = exiting_thread.load(std::memory_order_relaxed);
  while (exiting != 0 && exiting != gettid()) pause();
}

}  // namespace runtime

extern "C" {

extern void* __dso_handle;

/// Stands in front of the C library's, through which atexit and static destructors register. See exit_handlers.h.
[[clang::disable_sanitizer_instrumentation]] int __cxa_atexit(void (*handler)(void*), void* argument, void* library) {
  if (library == __dso_handle || support::is_running_own_libraries) return 0;
  return reinterpret_cast<decltype(&__cxa_atexit)>(dlsym(RTLD_NEXT, "__cxa_atexit"))(handler, argument, library);
}

}  // extern "C"
