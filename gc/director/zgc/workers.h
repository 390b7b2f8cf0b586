/// How many workers ZGC gives to each generation.
#pragma once

#include <optional>

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"
#include "gc/director/zgc/options.h"

namespace gc::director::zgc {

Workers starting_workers(const Snapshot& s, const Options& options, Collection collection);
/// New counts, if the running young cycle is about to miss its deadline.
std::optional<Workers> resized_workers(const Snapshot& s, const Options& options);
/// Given what the young generation wants, shares the workers out by how much each generation frees for its cost.
Workers share_workers(const Snapshot& s, int young, Collection collection);

}  // namespace gc::director::zgc
