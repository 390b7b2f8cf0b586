#pragma once

namespace support {

/// Gives the calling OS thread a second stack, so that it can still report once it has overflowed its own.
void reserve_stack_for_crash_report();

}  // namespace support
