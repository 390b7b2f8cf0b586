// Running a cycle's phases, timing them, and logging them in generational ZGC's format.
#include "gc/collector.h"
#include "gc/control/cycle.h"
#include "support/log.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

using support::Bytes;
using support::in_nanoseconds;
using support::Seconds;
using support::uptime;

const support::Log phases_log{"gc", "phases"};
const support::Log task_log{"gc", "task"};
const support::Log totals_log{"gc", "heap"};
const support::Log safepoint_log{"safepoint"};

char letter_for(Generation generation, const Order& order) {
  if (generation == Generation::old) return 'O';
  return order.is_major() ? 'Y' : 'y';
}

}  // namespace

std::string describe_size(const Settings& settings, std::size_t size) {
  return fmt::format("{}M({:.0f}%)", size >> 20, 100 * (Bytes{size} / settings.heap.max_heap));
}

Cycle::Cycle(Collector& collector, Generation generation, const Order& order, std::uint64_t id, std::string title)
    : collector_(collector),
      order_(order),
      log_prefix_(fmt::format("GC({}) {}:", id, letter_for(generation, order))),
      generation_(generation),
      title_(std::move(title)),
      worker_count_(generation == Generation::young ? order.workers.young : order.workers.old) {}

void Cycle::begin() {
  started_ = uptime();
  heap_used_at_start_ = collector_.allocator.usage().used;
  collector_.schedule.cycle_started(generation_, order_);
  task_log.info("{} Using {} Workers for {} Generation", log_prefix_, worker_count_,
                generation_ == Generation::young ? "Young" : "Old");
  phases_log.info("{} {}", log_prefix_, title_);
}

void Cycle::end() {
  result_.work = work_so_far();
  const Settings& settings = collector_.settings;
  const PageAllocator::Usage usage = collector_.allocator.usage();
  totals_log.info("{} Reclaimed: {}, Promoted: {}, Used: {}, Capacity: {}", log_prefix_,
                  describe_size(settings, result_.reclaimed.count()), describe_size(settings, result_.promoted.count()),
                  describe_size(settings, collector_.pages.used_by(generation_)),
                  describe_size(settings, usage.committed));
  phases_log.info("{} {} {}->{} {:.3f}s", log_prefix_, title_, describe_size(settings, heap_used_at_start_),
                  describe_size(settings, usage.used), (uptime() - started_).count());
  collector_.schedule.cycle_ended(generation_, result_);
}

Seconds Cycle::own_time() const { return uptime() - started_ - uncounted_time_; }

director::WorkTimes Cycle::work_so_far() const {
  return {.serial = own_time() - task_time_, .in_tasks = task_time_, .parallel = task_time_ * worker_count_};
}

void Cycle::report_phase(std::string_view name, Seconds duration) {
  phases_log.info("{} {} {:.3f}ms", log_prefix_, name, support::in_milliseconds(duration));
  collector_.schedule.phase_ended(generation_, name, duration);
}

void Cycle::concurrent_phase(std::string_view name, Work work) {
  const Journal::Phase phase(collector_.journal, fmt::format("{} {}", log_prefix_, name));
  const Seconds start = own_time();
  work();
  report_phase(name, own_time() - start);
  if (generation_ == Generation::young) collector_.schedule.young_work_done(work_so_far());
}

void Cycle::pause_phase(std::string_view name, std::string_view operation, Work work, Work check) {
  const Journal::Phase phase(collector_.journal, fmt::format("{} {}", log_prefix_, name));
  Seconds asked{};
  Seconds reaching{};
  Seconds stopped{};
  Seconds worked{};
  Seconds checked{};
  Seconds resumed{};
  collector_.journal.record(order_.is_major() ? Journal::kMajorPause : Journal::kMinorPause, order_.cause, [&] {
    asked = uptime();
    reaching = collector_.binding.pause([&] {
      stopped = uptime();
      work();
      worked = uptime();
      if (collector_.settings.verify) check();
      checked = uptime();
    });
    resumed = uptime();
  });
  collector_.schedule.paused(worked - stopped, resumed - asked);
  report_phase(name, worked - stopped);
  safepoint_log.info(
      "Safepoint \"{}\", Time since last: {} ns, Reaching safepoint: {} ns, At safepoint: {} ns, Leaving safepoint: {} "
      "ns, "
      "Total: {} ns",
      operation, in_nanoseconds(asked - collector_.coordinator.last_pause_end), in_nanoseconds(reaching),
      in_nanoseconds(checked - stopped), in_nanoseconds(resumed - checked), in_nanoseconds(resumed - asked));
  collector_.coordinator.last_pause_end = resumed;
}

void Cycle::in_parallel(Work task) {
  const Seconds start = uptime();
  collector_.workers.run(worker_count_, task);
  task_time_ += uptime() - start;
}

void Cycle::uncounted(Work work) {
  const Seconds start = uptime();
  work();
  uncounted_time_ += uptime() - start;
}

}  // namespace gc
