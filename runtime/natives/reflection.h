/// Between the VM's members and the objects of java.lang.reflect.
#pragma once

#include "vm/classes/members.h"
#include "vm/core/handle.h"

namespace runtime {

/// A new Method, Constructor or Field.
vm::Handle reflect(vm::Thread& thread, vm::Method& method);
vm::Handle reflect(vm::Thread& thread, vm::Field& field);

/// What a Method or Constructor stands for, and what a Field does.
vm::Method& reflected_method(vm::Thread& thread, vm::Ref executable);
vm::Field& reflected_field(vm::Thread& thread, vm::Ref field);
bool is_reflected_field(vm::Ref member);

/// A final field that not even reflection may write.
bool is_trusted_final(const vm::Field& field);

}  // namespace runtime
