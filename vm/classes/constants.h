/// Loadable constants and call sites (JVMS 5.4.3.5, 5.4.3.6). The class library does most of the work, in upcalls.
#pragma once

#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace vm {

/// A root that holds the value of a string, class, method-type, method-handle or dynamic entry.
/// A dynamic constant of primitive type is boxed.
gc::Slot& resolve_constant(Thread& thread, Class& holder, classfile::PoolIndex index);

/// A linked `invokedynamic`, or call of a signature-polymorphic method: the static `target` gets the call's own
/// arguments, and then the appendix if there is one.
struct DynamicCall {
  Method* target;
  gc::Slot* appendix;
};
DynamicCall link_call_site(Thread& thread, Class& caller, classfile::PoolIndex index);
DynamicCall link_polymorphic_call(Thread& thread, Class& caller, const Method& declared, std::string_view descriptor);

/// A MethodType, with the descriptor's classes as `accessor` sees them.
Handle new_method_type(Thread& thread, Class& accessor, std::string_view descriptor);

}  // namespace vm
