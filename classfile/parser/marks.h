#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "classfile/class_file.h"
#include "classfile/parser/format_checker.h"

namespace classfile {

/// The Marks in the body of a RuntimeVisibleAnnotations attribute. Malformed annotations are no format error (JVMS
/// 4.8), so the search just ends where they stop making sense. Nesting past the limit is one, since a mark could
/// hide behind it.
std::uint16_t find_marks(ByteView annotations, const ConstantPool& pool, const FormatChecker& check);

/// The group that a @Contended annotation names, "" if it names none. Empty if there is no such annotation.
std::optional<std::string_view> find_contention_group(ByteView annotations, const ConstantPool& pool);

}  // namespace classfile
