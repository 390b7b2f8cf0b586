#pragma once

#include "gc/binding.h"

namespace vm {

/// The VM, as the collector sees it.
gc::Binding& gc_binding();

}  // namespace vm
