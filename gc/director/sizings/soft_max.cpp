/// ZGC's sizing: the target is SoftMaxHeapSize, and memory goes back after ZUncommitDelay.
#include "gc/director/policy.h"

namespace gc::director {
namespace {

class SoftMax final : public Policy {
public:
  Decision decide(const Snapshot& s) override { return {.target = s.soft_max_heap}; }
};

const PolicyKind soft_max_kind{Role::sizing, "soft-max", make_policy<SoftMax>};

}  // namespace
}  // namespace gc::director
