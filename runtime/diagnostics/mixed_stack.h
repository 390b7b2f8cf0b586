/// The native and the Java frames of a thread that a signal has interrupted, anywhere at all.
#pragma once

#include <ucontext.h>

#include <string_view>

#include "support/function_ref.h"

namespace runtime {

/// A line for each frame of the calling thread, from `context` outwards.
void describe_mixed_stack(ucontext_t& context, support::FunctionRef<void(std::string_view)> print);

}  // namespace runtime
