/// java.lang.String, to and from C++ text, and the table of interned strings.
#pragma once

#include <string>
#include <string_view>

#include "vm/core/handle.h"

namespace vm {

/// Takes modified or standard UTF-8.
Handle new_string(Thread& thread, std::string_view text);
Handle new_string(Thread& thread, std::u16string_view text);

std::int32_t string_length(Thread& thread, Ref string);
std::u16string to_utf16(Thread& thread, Ref string);
/// The range must lie inside the string.
std::u16string to_utf16(Thread& thread, Ref string, std::size_t start, std::size_t length);
/// In modified UTF-8, as class files and JNI have it.
std::string to_utf8(Thread& thread, Ref string);
std::string to_utf8(std::u16string_view text);

/// The table holds its strings weakly.
Handle intern(Thread& thread, Handle string);
Handle intern(Thread& thread, std::string_view text);
void purge_interned_strings();

}  // namespace vm
