/// The queue of hot methods, and the one thread that compiles them. It starts at the first request.
#pragma once

#include <string_view>

#include "vm/compilation/compiler.h"

namespace vm {

/// A safepoint. Under -Xcomp it returns once the code is installed.
void request_compilation(Thread& thread, MethodCode& code, std::optional<std::uint32_t> loop);

/// A line of -XX:+PrintCompilation.
void print_event(std::string_view method, std::string_view event);

}  // namespace vm
