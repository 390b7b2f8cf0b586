/// The textbook's policy: start nothing, and leave it to the collector to collect when the heap is full.
///
/// Its own sizing keeps the heap at a multiple of what the last major found live. Since no sizing goes below -Xms, that
/// flag with -Xmx gives the fixed heap of most papers.
#include <algorithm>

#include "gc/director/collector_flags.h"
#include "gc/director/policy.h"

namespace gc::director {
namespace {

constexpr double kLiveMultiple = 2;
/// So that a small program does not collect all the time. A nursery takes half of it, and its survivors the rest.
constexpr Bytes kLeastRoom = 128_MiB;

class WhenFull final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.has_sizing) return {};
    const Bytes live = s.old.last_mark.live;
    Decision decision{.target = std::max({live.scaled(kLiveMultiple), live + kLeastRoom, s.config.initial_heap})};
    // A copying collector goes through up to twice its target, and would only fault that memory in again.
    if (s.ended(Generation::old)) decision.uncommit = s.committed - *decision.target * 2;
    return decision;
  }
};

const PolicyKind when_full_kind{Role::policy, kPolicyOfStoppedWorld, make_policy<WhenFull>};

}  // namespace
}  // namespace gc::director
