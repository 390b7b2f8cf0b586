/// ZGC's Allocation Rate rule: start a young cycle at the last moment at which it still ends before memory runs out.
///
/// It is not monotonic. With less memory free it may add a worker, find that the cycle now fits, and wait.
#pragma once

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"
#include "gc/director/zgc/options.h"

namespace gc::director::zgc {

struct Deadline {
  Verdict verdict;
  int workers;  ///< the fewest that meet it
};

/// Stay under the soft maximum at the average rate.
Deadline soft_deadline(const Snapshot& s);
/// Stay under the maximum even through a spike.
Deadline hard_deadline(const Snapshot& s, const Options& options);
/// Will the rest of the running cycle stay under the maximum at the average rate?
Deadline semi_hard_deadline(const Snapshot& s);
/// The rule when every cycle takes all workers.
Verdict static_deadline(const Snapshot& s, const Options& options);

}  // namespace gc::director::zgc
