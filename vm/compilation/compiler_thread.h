/// The queues of hot methods, and the threads that compile them. Quick code has its own, so that it never waits for
/// LLVM. Each starts at its first request.
#pragma once

#include <string_view>

#include "vm/compilation/history.h"

namespace vm {

/// No safepoint if the task has a predecessor. Otherwise, under -Xcomp, it usually returns once the code is installed.
void request_compilation(Thread& thread, const Task& task);

/// The queues keep no class alive. Call this after the weak roots have been cleared, and before classes are freed.
void drop_requests_of_dead_classes();

/// A line of -XX:+PrintCompilation.
void print_event(std::string_view method, std::string_view event);

}  // namespace vm
