#pragma once

#include <cstdint>

#include "vm/classes/members.h"

namespace runtime {

/// The flags by which MemberName and StackWalker's frames describe a method, all but the kind of reference.
std::int32_t member_flags(const vm::Method& method);

}  // namespace runtime
