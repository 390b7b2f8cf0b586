/// Opportunistic ZGC (Malloy, Jantz and Jones, arXiv 2609.15558): when none of ZGC's rules fires, collect anyway if
/// the heap has grown enough and idle cores can pay for the cycle.
#pragma once

#include "gc/director/decision.h"
#include "gc/director/snapshot.h"

namespace gc::director::oppzgc {

/// The values of its flags; oppzgc.cpp explains each. Alpha and delta are the paper's, the others ours.
struct Options {
  double alpha = 1;
  Seconds delta = 20ms;
  double slack = 0.1;
  Bytes min_growth = 4_MiB;
  std::string cpu_source = "process";

  static Options from_flags();
};

/// Has the generation grown by about as much as its last opportunistic cycle reclaimed?
Verdict growth_gate(Collection collection, Bytes growth, Bytes reclaimed, const Options& options);
/// Do the idle cores, over the time that the collection takes, add up to its work?
Verdict cpu_gate(const Snapshot& s, Collection collection, Workers workers, const Options& options);

}  // namespace gc::director::oppzgc
