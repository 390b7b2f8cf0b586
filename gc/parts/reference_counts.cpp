#include "gc/parts/reference_counts.h"

#include "support/log.h"

namespace gc {
namespace {

const support::Log ref_log{"gc", "ref"};

}  // namespace

void ReferenceCounts::report(std::string_view log_prefix, std::size_t native_bytes,
                             director::CycleResult& result) const {
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    const auto [discovered, cleared, enqueued] = by_kind[kind];
    ref_log.info("{} {} References: {} discovered, {} cleared, {} enqueued", log_prefix, kReferenceKindNames[kind],
                 discovered, cleared, enqueued);
    result.references.by_kind[kind] = {int(discovered), int(cleared), int(enqueued)};
    result.references_discovered += int(discovered);
    result.references_cleared += int(cleared);
  }
  ref_log.info("{} Reference Lists: {}K native", log_prefix, native_bytes >> 10);
  result.references.native = support::Bytes{native_bytes};
}

}  // namespace gc
