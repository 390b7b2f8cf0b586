/// Whether a class's final fields really are.
#pragma once

#include "classfile/class_file.h"

namespace classfile {

/// From this version on, only an initialiser may write a final field.
inline constexpr std::uint16_t kStrictFinalsVersion = 53;

/// An older class may, from any of its methods. Its static finals are then no constants.
bool may_rewrite_static_finals(const ClassFile& file);

}  // namespace classfile
