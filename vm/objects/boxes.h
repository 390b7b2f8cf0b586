/// java.lang.Integer and its kin.
#pragma once

#include "classfile/type.h"
#include "vm/core/handle.h"

namespace vm {

/// A new box, never a cached one.
Handle box(Thread& thread, classfile::Type primitive, Word value);
/// The primitive type that an object boxes, or Type::reference if it is no box.
classfile::Type boxed_type(Object* object);
Word unbox(Object* box);

}  // namespace vm
