#pragma once

#include "vm/execution/stack_walk.h"

namespace runtime {

/// Fills in a StackTraceElement.
void describe_activation(vm::Thread& thread, vm::Handle element, vm::Activation activation);

}  // namespace runtime
