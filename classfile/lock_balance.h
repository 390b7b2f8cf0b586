#pragma once

#include "classfile/register_code.h"

namespace classfile {

/// Whether the method is sure to release each lock that it takes, on every way out, and no other (JVMS 2.11.10). What
/// javac writes always is. For any other method the VM must keep a list of the frame's locks.
bool has_balanced_locks(const RegisterCode& code);

}  // namespace classfile
