/// From symbolic references to classes, fields and methods (JVMS 5.4.3). Failures are LinkageErrors.
#pragma once

#include <string_view>

#include "support/function_ref.h"
#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace vm {

/// The searches alone: they throw nothing, check no access and are no safepoints.
Field* look_up_field(Class& named, std::string_view name, std::string_view descriptor);
Method* look_up_method(Class& named, std::string_view name, std::string_view descriptor);

/// With the errors. A null `accessor` may access anything. A signature-polymorphic method is found under any
/// descriptor: `invokeBasic` and the `linkTo` family as an intrinsic for it, the others as they are declared.
Field& resolve_field(Thread& thread, Class* accessor, Class& named, classfile::NameAndType member);
Method& resolve_method(Thread& thread, Class* accessor, Class& named, classfile::NameAndType member,
                       bool expect_interface);

/// Entries of `holder`'s constant pool. An entry resolves once: the result, or the failure, stands.
Class& resolve_class(Thread& thread, Class& holder, classfile::PoolIndex index);
Field& resolve_field(Thread& thread, Class& holder, classfile::PoolIndex index);
Method& resolve_method(Thread& thread, Class& holder, classfile::PoolIndex index);

/// Gives what `outcome` holds, or else stores there what `resolve` returns. The first racing thread wins. If `resolve`
/// throws a LinkageError, so does every later attempt.
void* resolve_once(Thread& thread, Class& holder, std::atomic<void*>& outcome, support::FunctionRef<void*()> resolve);

}  // namespace vm
