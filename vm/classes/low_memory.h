#pragma once

#include "support/block_pool.h"

namespace vm {

/// Memory below 2 GiB, for what an object's header or an instruction names in 32 bits: classes and their methods' code.
/// Taking from it throws std::bad_alloc when there is no more.
support::BlockPool& low_memory();

}  // namespace vm
