#pragma once

#include <string_view>
#include <vector>

#include "classfile/constant_pool.h"

namespace vm {

/// The instance fields that the VM adds to a class of the boot loader. Reflection does not show them.
std::vector<classfile::NameAndType> injected_fields(std::string_view class_name);

}  // namespace vm
