/// A field or element of any type, as a register holds it.
#pragma once

#include "classfile/type.h"
#include "vm/core/handle.h"

namespace vm {

Word read_primitive(Object* holder, std::size_t offset, classfile::Type type);
Word read_value(Thread& thread, Object* holder, std::size_t offset, classfile::Type type);
/// Narrows the value.
void write_value(Thread& thread, Object* holder, std::size_t offset, classfile::Type type, Word value);

}  // namespace vm
