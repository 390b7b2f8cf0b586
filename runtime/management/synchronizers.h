#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "vm/core/handle.h"

namespace runtime {

/// By thread identifier.
using SynchronizersByOwner = std::unordered_map<std::int64_t, std::vector<vm::Handle>>;

/// The locks of java.util.concurrent that are held. Only a lock knows its owner, so this searches all that is reachable
/// from the caller's handles, through static fields too. It reaches no safepoint, and so holds up the collector.
SynchronizersByOwner find_owned_synchronizers(vm::Thread& thread);

}  // namespace runtime
