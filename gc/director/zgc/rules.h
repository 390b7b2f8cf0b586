/// ZGC's reasons to start a collection. The rule on allocation rate has a file of its own, deadline.h.
#pragma once

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"
#include "gc/director/zgc/options.h"

namespace gc::director::zgc {

Verdict major_timer(const Snapshot& s, const Options& options);
/// Three early majors, at 10, 20 and 30% of the soft maximum, give the series their first samples.
Verdict major_warmup(const Snapshot& s);
/// Collect although there is room, so long as that takes under 2% of the time.
Verdict major_proactive(const Snapshot& s);

Verdict minor_timer(const Snapshot& s, const Options& options);
/// Catches a heap that fills too slowly for the allocation rate to notice.
Verdict minor_high_usage(const Snapshot& s);

/// Should a minor that is about to start be a major instead?
Verdict upgrade_to_major(const Snapshot& s);

/// Tries all the rules in ZGC's order; the first that fires wins. An old trigger replaces the proactive major and the
/// upgrades for cost.
Decision decide(const Snapshot& s, const Options& options);

}  // namespace gc::director::zgc
