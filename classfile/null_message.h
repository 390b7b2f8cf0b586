#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "classfile/class_file.h"

namespace classfile {

/// The message of a NullPointerException that the bytecode at `bci` raised (JEP 358), such as
/// `Cannot read field "value" because "<local1>" is null`. Empty if that bytecode raises none by itself.
std::optional<std::string> describe_null_access(const ClassFile& file, const MethodInfo& method, std::uint16_t bci);

}  // namespace classfile
