/// ZGC's reasons to collect the old generation, for use beside another policy.
#include "gc/director/policy.h"
#include "gc/director/zgc/rules.h"

namespace gc::director {
namespace {

class ZgcTrigger final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    Decision decision;
    if (!s.can_start_major() || options_.timers_only) return decision;
    // The other two rules need the series that the warm-up fills, and not every policy has one.
    if (!s.warm() && decision.weigh(zgc::major_warmup(s))) {
      decision.start(Collection::major, cause::kWarmup);
    } else if (s.warm() && options_.proactive && decision.weigh(zgc::major_proactive(s))) {
      decision.start(Collection::major, cause::kProactive);
    } else {
      decision.upgrade = decision.weigh(zgc::upgrade_to_major(s));
    }
    return decision;
  }

private:
  zgc::Options options_ = zgc::Options::from_flags();
};

const PolicyKind zgc_kind{Role::old_trigger, "zgc", make_policy<ZgcTrigger>};

}  // namespace
}  // namespace gc::director
