/// The memory that baseline and optimised code lie in.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "support/block_pool.h"
#include "support/function_ref.h"

namespace vm {

/// Writable and executable memory. Taking from it throws std::bad_alloc when there is no more.
support::BlockPool& code_cache();
/// Takes no lock. Most return addresses lead into the VM itself.
bool is_in_code_cache(std::uintptr_t address);

/// Adds a line to the map that perf reads, if one was asked for.
void name_for_perf(std::span<const std::byte> instructions, support::FunctionRef<std::string()> name);

}  // namespace vm
