/// The grammar of text, names and descriptors (JVMS 4.2, 4.3 and 4.4.7).
#pragma once

#include <optional>
#include <string_view>

#include "classfile/type.h"

namespace classfile {

/// Class files before version 48 may spell a character with more bytes than it needs.
bool is_modified_utf8(std::string_view text, bool allow_overlong);

bool is_field_name(std::string_view name);
bool is_method_name(std::string_view name);
/// A name such as "java/lang/String", or an array's descriptor.
bool is_class_name(std::string_view name);
bool is_field_descriptor(std::string_view descriptor);
/// The slots that a method's parameters take, or nothing if the descriptor is malformed.
std::optional<unsigned> parameter_slots(std::string_view method_descriptor);

}  // namespace classfile
