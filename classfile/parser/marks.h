#pragma once

#include <cstdint>

#include "classfile/class_file.h"

namespace classfile {

/// The Marks in the body of a RuntimeVisibleAnnotations attribute. Malformed annotations are no format error (JVMS
/// 4.8), so the search just ends where they stop making sense.
std::uint16_t find_marks(ByteView annotations, const ConstantPool& pool);

}  // namespace classfile
