/// The queue of hot methods, and the one thread that compiles them. It starts at the first request.
#pragma once

#include <string_view>

#include "vm/compilation/compiler.h"

namespace vm {

/// A safepoint. Under -Xcomp it usually returns once the code is installed.
void request_compilation(Thread& thread, MethodCode& code, std::optional<std::uint32_t> loop);

/// The queue keeps no class alive. Call this after the weak roots have been cleared, and before classes are freed.
void drop_requests_of_dead_classes();

/// A line of -XX:+PrintCompilation.
void print_event(std::string_view method, std::string_view event);

}  // namespace vm
