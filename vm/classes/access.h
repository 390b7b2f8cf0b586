/// Access control (JVMS 5.4.4). The checks throw IllegalAccessError.
#pragma once

#include "vm/classes/class.h"
#include "vm/core/thread.h"

namespace vm {

bool can_access(const Class& accessor, const Class& target);
void check_access(Thread& thread, Class& accessor, Class& target);
/// `named` is the class through which the reference names the member.
void check_access(Thread& thread, Class& accessor, Class& named, const Field& field);
void check_access(Thread& thread, Class& accessor, Class& named, const Method& method);

/// Safepoints. A class whose claim to a nest fails is its own host.
Class& nest_host_of(Thread& thread, Class& klass);
bool are_nestmates(Thread& thread, Class& a, Class& b);

}  // namespace vm
