#include "gc/control/old_cycle.h"

#include "gc/collector.h"
#include "gc/control/young_cycle.h"
#include "gc/trace/tracer.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

/// After a minor collection, old work runs for at least this share of the minor's time, or it could starve.
constexpr double kLeastShare = 0.5;

}  // namespace

OldCycle::OldCycle(Collector& collector, const Order& order, std::uint64_t id)
    : Cycle(collector, Generation::old, order, id, "Old Generation"), id_(id) {}

void OldCycle::run() {
  Collector& gc = collector_;
  begin();
  mark_to_the_end([] {});
  process_references();
  std::vector<Page*> judged = gc.marks.judged_pages(Generation::old);
  for (Page* page : judged) gc.marks.merge_finalizable(*page);
  const director::Decision advice = report_marks(judged);

  concurrent_phase("Concurrent Reset Relocation Set", [&] { gc.relocator.drop_tables(Generation::old); });
  concurrent_phase("Concurrent Select Relocation Set", [&] {
    const std::optional<double> limit = order_.is_last_resort ? std::nullopt : advice.relocation_limit;
    for (Page* page : select(std::move(judged), limit, [](const Page&) { return kOldAge; })) gc.marks.clear(*page);
  });

  if (!gc.relocator.tables(Generation::old).empty()) {
    uncounted([&] { YoungCycle(gc, order_, id_, YoungCycle::Role::flip_old).run(); });
    concurrent_phase("Concurrent Relocate", [&] { evacuate(); });
  }
  end();
}

void OldCycle::drain_marks() {
  while (!collector_.marks.queue(Generation::old).is_empty() || collector_.old_references.queue_final_referents()) {
    in_parallel([&] { Tracer<Generation::old>(collector_).drain([&] { return should_yield(); }); });
    yield_if_due();
  }
}

bool OldCycle::should_yield() const { return collector_.schedule.is_minor_due() && support::uptime() >= slice_end_; }

void OldCycle::yield_if_due() {
  if (!should_yield()) return;
  const std::optional<Order> minor = collector_.schedule.take_minor();
  if (!minor) return;
  const support::Seconds start = support::uptime();
  uncounted([&] { collector_.coordinator.collect(*minor); });
  const support::Seconds now = support::uptime();
  if (!collector_.settings.stress) slice_end_ = now + (now - start) * kLeastShare;
}

}  // namespace gc
