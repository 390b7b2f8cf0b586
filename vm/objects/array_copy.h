#pragma once

#include <cstdint>

#include "vm/core/handle.h"

namespace vm {

/// Elements between two polls: some tens of microseconds' work.
inline constexpr std::int32_t kShortCopy = 16 * 1024;

/// Does a short System.arraycopy that succeeds. Otherwise call array_copy, which repeats whatever this has done.
/// Not a safepoint.
bool try_array_copy(Thread& thread, Object* from, std::int32_t from_index, Object* to, std::int32_t to_index,
                    std::int32_t count);

/// System.arraycopy. Long copies poll.
void array_copy(Thread& thread, Handle from, std::int32_t from_index, Handle to, std::int32_t to_index,
                std::int32_t count);

}  // namespace vm
