/// How error messages say where classes come from: their modules and loaders.
#pragma once

#include <string>

#include "vm/classes/class.h"
#include "vm/core/thread.h"

namespace vm {

/// As error messages end: "A and B are in unnamed module of loader 'app'".
std::string describe_origins(Thread& thread, const Class& a, const Class& b);

/// Why `accessor` cannot reach the public class `target`: the module that is not read, or the package not exported.
std::string describe_module_barrier(Thread& thread, const Class& accessor, const Class& target);

}  // namespace vm
