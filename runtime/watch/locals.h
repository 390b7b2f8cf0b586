#pragma once

#include <string>
#include <vector>

#include "vm/core/thread.h"

namespace runtime {

/// A reference on a stack.
struct Local {
  std::uintptr_t location;
  gc::Address object;
  std::string name;
  std::string method;
  std::string thread;
};

/// Those of an OS thread, outermost first. It is the caller's own or is paused, and its stack is up to date.
std::vector<Local> read_locals(vm::Thread& active);

}  // namespace runtime
