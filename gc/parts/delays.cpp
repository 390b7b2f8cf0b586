#include "gc/parts/delays.h"

#include "support/log.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

const support::Log stall_log{"gc"};

constexpr std::array<std::string_view, 8> kDelayNames{
    "pause", "stack", "handshake", "allocation_stall", "relocation_stall", "pacing_stall", "critical", "metadata"};

/// Empty if the delay is not a stall.
std::string_view stall_title(DelayKind kind) {
  switch (kind) {
    case DelayKind::allocation_stall: return "Allocation";
    case DelayKind::relocation_stall: return "Relocation";
    case DelayKind::pacing_stall: return "Pacing";
    default: return "";
  }
}

}  // namespace

void Delays::record(const Mutator& mutator, DelayKind kind, support::Seconds start) {
  const support::Seconds end = support::uptime();
  const std::string_view title = stall_title(kind);
  const bool is_stall = !title.empty();
  {
    const std::lock_guard lock(mutex_);
    totals_.longest = std::max(totals_.longest, end - start);
    totals_.stalls += is_stall;
    if (kind == DelayKind::relocation_stall) totals_.relocation_stall_time += end - start;
  }
  if (director_.is_observed())
    director_.observe(director::Delay{kDelayNames[std::size_t(kind)], binding_.name_of(mutator), end, end - start});
  if (is_stall && stall_log.enabled(support::Level::info))
    stall_log.info("{} Stall ({}) {:.3f}ms", title, binding_.name_of(mutator), support::in_milliseconds(end - start));
}

void Delays::block(Mutator& mutator, DelayKind kind, support::FunctionRef<void()> wait) {
  const support::Seconds start = support::uptime();
  binding_.block(mutator, wait);
  record(mutator, kind, start);
}

Delays::Totals Delays::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

}  // namespace gc
