/// The five methods on which the class library builds all method handles: `invokeBasic` and the `linkTo` family.
/// Each finds its real target in its arguments, and jumps there.
#pragma once

#include <string_view>

#include "vm/objects/library.h"

namespace vm {

inline LibraryField<Object*> handle_form{"java/lang/invoke/MethodHandle", "form"};
inline LibraryField<Object*> form_entry{"java/lang/invoke/LambdaForm", "vmentry"};
/// What a resolved MemberName stands for: a Method or a Field.
inline LibraryField<Member*> member_name_target{"java/lang/invoke/MemberName", "vmtarget"};

/// What `invokeBasic` runs: the method of a handle's lambda form. Null until the form has been prepared.
Method* basic_target(Thread& thread, Object* handle);

/// JVMS 2.9.3.
bool declares_polymorphic_methods(const Class& klass);
bool is_signature_polymorphic(const Method& method);

/// The method that runs `declared` under a descriptor, or null if `declared` is not one of the five.
Method* method_handle_intrinsic(Method& declared, std::string_view descriptor);

}  // namespace vm
