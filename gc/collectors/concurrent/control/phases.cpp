#include "gc/collectors/concurrent/control/phases.h"

#include "support/log.h"
#include "support/os_cpu.h"

namespace gc::concurrent {
namespace {

using support::Bytes;
using support::Seconds;
using support::uptime;

const support::Log task_log{"gc", "task"};

/// After a minor collection, old work runs for at least this share of the minor's time, or it could starve.
constexpr double kLeastShare = 0.5;

CollectionLog::Subject part_of(CollectionLog::Subject collection, Generation generation) {
  collection.generation = generation;
  return collection;
}

std::vector<director::PageCensus::Group> group_by_age_and_liveness(const std::vector<Page*>& pages) {
  constexpr int kStep = director::PageCensus::kPercentStep;
  constexpr std::size_t kSteps = 100 / kStep;
  std::array<std::array<int, kSteps + 1>, kOldAge + 1> counts{};
  for (const Page* page : pages) {
    const std::size_t live = page->live_bytes.load(std::memory_order_relaxed);
    ++counts[page->label().age][std::min(kSteps, (live * kSteps + page->size - 1) / page->size)];
  }
  std::vector<director::PageCensus::Group> groups;
  for (int age = 0; age <= kOldAge; ++age)
    for (std::size_t step = 0; step <= kSteps; ++step)
      if (counts[age][step] > 0) groups.push_back({age, int(step) * kStep, counts[age][step]});
  return groups;
}

}  // namespace

Phases::Phases(const Setting& setting, Generation generation, const Order& order, CollectionLog::Subject collection,
               std::string title)
    : generation(generation),
      order(order),
      log_prefix(part_of(collection, generation).prefix()),
      setting_(setting),
      subject_(part_of(std::move(collection), generation)),
      title_(std::move(title)),
      worker_count_(generation == Generation::young ? order.workers.young : order.workers.old) {}

void Phases::begin() {
  const bool is_young = generation == Generation::young;
  const director::CycleStart start{.generation = subject_.generation,
                                   .collection = order.kind,
                                   .cause = order.cause,
                                   .workers = worker_count_,
                                   .is_full = order.promote_all};
  setting_.director.cycle_started(
      start, [&] { is_young ? setting_.schedule.young_cycle_started() : setting_.schedule.old_work_begins(); });
  started_ = uptime();
  heap_used_at_start_ = setting_.allocator.usage().used;
  task_log.info("{} Using {} Workers for {} Generation", log_prefix, worker_count_, is_young ? "Young" : "Old");
  setting_.log.cycle_started(subject_, title_);
}

director::Decision Phases::report_marks(const std::vector<Page*>& judged) {
  director::MarkResult marked;
  Bytes judged_size;
  for (const Page* page : judged) {
    const Bytes live{page->live_bytes.load(std::memory_order_relaxed)};
    judged_size += Bytes{page->size};
    marked.live += live;
    if (generation == Generation::young) marked.live_by_age[page->label().age] += live;
  }
  marked.garbage = judged_size - marked.live;
  marked.allocated_during_marking = Bytes{setting_.pages.used_by(generation)} - judged_size;
  setting_.log.cycle_marked(subject_, marked);
  if (setting_.director.is_observed())
    setting_.director.observe(director::PageCensus{subject_.generation, group_by_age_and_liveness(judged)});
  return setting_.director.mark_ended(subject_.generation, marked);
}

void Phases::end() {
  result.work = work_so_far();
  const PageAllocator::Usage usage = setting_.allocator.usage();
  const CollectionLog::Sizes sizes{.before = Bytes{heap_used_at_start_},
                                   .after = Bytes{usage.used},
                                   .of_generation = Bytes{setting_.pages.used_by(generation)},
                                   .committed = Bytes{usage.committed}};
  setting_.log.cycle_ended(subject_, title_, result, sizes, uptime() - started_);
  setting_.director.cycle_ended(subject_.generation, result);
}

Seconds Phases::own_time() const { return uptime() - started_ - uncounted_time_; }

director::WorkTimes Phases::work_so_far() const {
  return {.serial = own_time() - task_time_, .in_tasks = task_time_, .parallel = task_time_ * worker_count_};
}

void Phases::concurrent(std::string_view name, Work work) {
  setting_.log.phase(subject_, name, [&] {
    const Seconds start = own_time();
    work();
    return own_time() - start;
  });
  if (generation == Generation::young) setting_.schedule.young_work_done(work_so_far());
}

void Phases::pause(std::string_view name, std::string_view operation, Work work, Work check) {
  setting_.log.pause(subject_, name, operation, work, [] {}, check);
}

void Phases::in_parallel(Work task) {
  const Seconds start = uptime();
  setting_.workers.run(worker_count_, task);
  task_time_ += uptime() - start;
}

void Phases::uncounted(Work work) {
  const Seconds start = uptime();
  work();
  uncounted_time_ += uptime() - start;
}

bool Phases::should_yield() const {
  return collect_minor_ && setting_.schedule.is_minor_due() && uptime() >= slice_end_;
}

void Phases::yield_if_due() {
  if (!should_yield()) return;
  const std::optional<Order> minor = setting_.schedule.take_minor();
  if (!minor) return;
  const Seconds start = uptime();
  uncounted([&] { collect_minor_(*minor); });
  const Seconds now = uptime();
  if (!setting_.settings.stress) slice_end_ = now + (now - start) * kLeastShare;
}

}  // namespace gc::concurrent
