/// What memory is worth to `auto`: the user's priority, and how little of it the machine has left.
#pragma once

#include <optional>

#include "gc/director/snapshot.h"
#include "support/flag.h"

namespace gc::director::automatic {

extern support::Flag<std::int64_t> memory_priority_flag;
extern support::Flag<double> cpu_weight_flag;

/// The weight of the default priority.
inline constexpr double kUsualWeight = 1.5;

/// The percent of memory that one percent more CPU time must save. Throws PolicyError if both flags are given.
double weight_from_flags();

/// The heap in use, and roughly what the VM holds beside it.
inline Bytes footprint(const Snapshot& s) { return s.used + 64_MiB; }

/// What all processes have left, in the control group and in the machine. Empty if neither is known.
std::optional<Bytes> memory_left(const Snapshot& s);

/// From 1, while there is memory to spare, down to 0 when none is left.
double plenty(const Snapshot& s);

}  // namespace gc::director::automatic
