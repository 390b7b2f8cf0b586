/// What the operating system knows of a Java thread: its name, for top, perf and gdb, and its priority.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/threads/carrier.h"

namespace vm {

/// Gives the calling OS thread the name and the priority of its Thread object.
void describe_to_system(Thread& thread);

/// Renames the calling OS thread.
void set_os_name(std::string_view name);
/// For a Java priority from 1 to 10. As on HotSpot, it takes -XX:ThreadPriorityPolicy=1 to have any effect.
void set_os_priority(const Carrier& carrier, std::int32_t priority);

}  // namespace vm
