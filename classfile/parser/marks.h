#pragma once

#include <cstdint>

#include "classfile/class_file.h"
#include "classfile/parser/format_checker.h"

namespace classfile {

/// The Marks in the body of a RuntimeVisibleAnnotations attribute. Malformed annotations are no format error (JVMS
/// 4.8), so the search just ends where they stop making sense. Nesting past the limit is one, since a mark could
/// hide behind it.
std::uint16_t find_marks(ByteView annotations, const ConstantPool& pool, const FormatChecker& check);

}  // namespace classfile
