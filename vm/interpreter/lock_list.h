/// A method may release only the locks that it took, and must release them all (JVMS 2.11.10). Nearly every method can
/// be seen to do so. Each call of any other keeps a list of its locks, and breaking the rule throws
/// IllegalMonitorStateException.
#pragma once

#include "vm/interpreter/step.h"

namespace vm {

/// The Entry of such a method.
Word interpret_with_lock_list(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);
/// For its `monitor_enter` or `monitor_exit`.
StepHandler lock_list_handler(classfile::Op op);

}  // namespace vm
