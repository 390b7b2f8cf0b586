/// Stock generational ZGC. The rules are in ../zgc/, where other policies can build on them.
#include "gc/director/policy.h"
#include "gc/director/zgc/rules.h"

namespace gc::director {
namespace {

class Zgc final : public Policy {
public:
  Decision decide(const Snapshot& s) override { return zgc::decide(s, options_); }

private:
  zgc::Options options_ = zgc::Options::from_flags();
};

const PolicyKind zgc_kind{Role::policy, "zgc", make_policy<Zgc>};

}  // namespace
}  // namespace gc::director
