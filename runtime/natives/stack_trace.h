#pragma once

#include <span>

#include "vm/execution/stack_walk.h"

namespace runtime {

/// A StackTraceElement[].
vm::Handle new_trace(vm::Thread& thread, std::span<const vm::Activation> activations);
/// Fills in a StackTraceElement.
void describe_activation(vm::Thread& thread, vm::Handle element, vm::Activation activation);

}  // namespace runtime
