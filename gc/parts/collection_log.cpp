#include "gc/parts/collection_log.h"

#include <ranges>

#include "gc/parts/watcher.h"
#include "support/log.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

using support::in_nanoseconds;
using support::Seconds;
using support::uptime;

const support::Log collection_log{"gc"};
const support::Log phases_log{"gc", "phases"};
const support::Log sizes_log{"gc", "heap"};
const support::Log safepoint_log{"safepoint"};

}  // namespace

std::string CollectionLog::Subject::prefix() const {
  return fmt::format("GC({}) {}:", id, generation == director::Generation::old ? 'O' : is_major ? 'Y' : 'y');
}

void CollectionLog::collection(bool is_major, const std::string& cause,
                               support::FunctionRef<void(const Subject&)> work) {
  const Subject subject{collections_begun_++, is_major, cause};
  const std::string title = fmt::format("GC({}) {} Collection ({})", subject.id, is_major ? "Major" : "Minor", cause);
  if (watcher) watcher->collection_began(title);
  const std::string used_before = settings_.describe(journal_.usage().used);
  const Seconds start = uptime();

  std::unique_lock lock(mutex_);
  running_.push_back(title);
  if (!is_closed_) collection_log.info("{}", title);
  lock.unlock();

  const Journal::Phase phase(journal_, title);
  journal_.record(is_major ? Journal::kMajorCollection : Journal::kMinorCollection, cause, [&] { work(subject); });
  const std::string used_after = settings_.describe(journal_.usage().used);
  if (watcher) watcher->collection_ended();

  lock.lock();
  running_.pop_back();
  if (is_closed_) return;
  ++(is_major ? totals_.major_collections : totals_.minor_collections);
  collection_log.info("{} {}->{} {:.3f}s", title, used_before, used_after, (uptime() - start).count());
}

void CollectionLog::cycle_started(const Subject& subject, std::string_view title) const {
  phases_log.info("{} {}", subject.prefix(), title);
}

void CollectionLog::cycle_marked(const Subject& subject, const director::MarkResult& marked) const {
  sizes_log.info("{} Live: {}, Garbage: {}, Allocated: {}", subject.prefix(), describe(marked.live),
                 describe(marked.garbage), describe(marked.allocated_during_marking));
}

void CollectionLog::cycle_ended(const Subject& subject, std::string_view title, const director::CycleResult& result,
                                Sizes sizes, Seconds took) const {
  sizes_log.info("{} Reclaimed: {}, Promoted: {}, Used: {}, Capacity: {}", subject.prefix(), describe(result.reclaimed),
                 describe(result.promoted), describe(sizes.of_generation), describe(sizes.committed));
  phases_log.info("{} {} {}->{} {:.3f}s", subject.prefix(), title, describe(sizes.before), describe(sizes.after),
                  took.count());
}

void CollectionLog::pause(const Subject& subject, std::string_view name, std::string_view operation, Work work,
                          Work check_before, Work check_after) {
  const Journal::Phase phase(journal_, fmt::format("{} {}", subject.prefix(), name));
  binding_.finish_stack_updates();
  Seconds asked{};
  Seconds reaching{};
  Seconds stopped{};
  Seconds working{};
  Seconds checked{};
  Seconds resumed{};
  journal_.record(subject.is_major ? Journal::kMajorPause : Journal::kMinorPause, subject.cause, [&] {
    asked = uptime();
    reaching = binding_.pause([&] {
      stopped = uptime();
      if (watcher) watcher->phase_began(fmt::format("{} {}", subject.prefix(), name), true);
      if (settings_.verify) check_before();
      const Seconds start = uptime();
      work();
      working = uptime() - start;
      if (watcher) watcher->phase_ended();
      if (settings_.verify) check_after();
      checked = uptime();
    });
    resumed = uptime();
  });
  director_.paused(resumed - asked);
  if (const std::lock_guard lock(mutex_); !is_closed_) totals_.longest_pause = std::max(totals_.longest_pause, working);
  report_phase(subject, name, working);
  safepoint_log.info(
      "Safepoint \"{}\", Time since last: {} ns, Reaching safepoint: {} ns, At safepoint: {} ns, "
      "Leaving safepoint: {} ns, Total: {} ns",
      operation, in_nanoseconds(asked - last_pause_end_), in_nanoseconds(reaching), in_nanoseconds(checked - stopped),
      in_nanoseconds(resumed - checked), in_nanoseconds(resumed - asked));
  last_pause_end_ = resumed;
}

void CollectionLog::phase(const Subject& subject, std::string_view name, support::FunctionRef<Seconds()> work) {
  const Journal::Phase phase(journal_, fmt::format("{} {}", subject.prefix(), name));
  if (watcher) watcher->phase_began(fmt::format("{} {}", subject.prefix(), name), false);
  report_phase(subject, name, work());
  if (watcher) watcher->phase_ended();
}

void CollectionLog::report_phase(const Subject& subject, std::string_view name, Seconds duration) {
  phases_log.info("{} {} {:.3f}ms", subject.prefix(), name, support::in_milliseconds(duration));
  director_.observe(director::Phase{subject.generation, name, uptime(), duration});
}

CollectionLog::Totals CollectionLog::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

void CollectionLog::close() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_closed_, true)) return;
  for (auto title = running_.rbegin(); title != running_.rend(); ++title) collection_log.info("{} Aborted", *title);
}

}  // namespace gc
