/// Linking and initialising classes (JVMS 5.4, 5.5).
#pragma once

#include "vm/classes/class.h"
#include "vm/core/thread.h"

namespace vm {

void link_class(Thread& thread, Class& klass);

void run_initialization(Thread& thread, Class& klass);

/// Returns when the class is initialised, or is being initialised by this thread.
inline void initialize(Thread& thread, Class& klass) {
  if (!klass.is_initialized()) run_initialization(thread, klass);
}

}  // namespace vm
