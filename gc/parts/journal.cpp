#include "gc/parts/journal.h"

#include <algorithm>

#include "support/os_cpu.h"

namespace gc {
namespace {

/// A reader that falls this far behind loses the oldest entries.
constexpr std::size_t kMostKeptEntries = 10'000;

}  // namespace

Journal::Phase::Phase(Journal& journal, std::string name) : journal_(journal) {
  const std::lock_guard lock(journal_.mutex_);
  journal_.phases_.push_back(std::move(name));
}

Journal::Phase::~Phase() {
  const std::lock_guard lock(journal_.mutex_);
  journal_.phases_.pop_back();
}

void Journal::record(Activity activity, const std::string& cause, support::FunctionRef<void()> work) {
  Entry entry{.activity = activity, .cause = cause, .start = support::uptime(), .before = pools()};
  work();
  entry.end = support::uptime();
  entry.after = pools();

  const std::lock_guard lock(mutex_);
  Totals& totals = totals_[activity];
  entry.number = totals.latest.number + 1;
  totals = {totals.time + entry.end - entry.start, entry};
  if (!keeps_entries_) return;
  if (kept_.size() == kMostKeptEntries) kept_.pop_front();
  kept_.push_back(std::move(entry));
  entry_kept_.notify_one();
}

Journal::Totals Journal::totals(Activity activity) const {
  const std::lock_guard lock(mutex_);
  return totals_[activity];
}

Journal::Pools Journal::pools() {
  const HeapUsage usage = usage_();
  const std::size_t old = usage.old_used;
  const std::size_t committed_to_old = usage.has_generations ? old : usage.committed;
  const Pools now{Pool{usage.used - old, usage.committed - committed_to_old}, Pool{old, committed_to_old}};

  const std::lock_guard lock(mutex_);
  for (const PoolIndex i : {kYoung, kOld})
    peaks_[i] = {std::max(peaks_[i].used, now[i].used), std::max(peaks_[i].committed, now[i].committed)};
  return now;
}

Journal::Pools Journal::peaks() {
  pools();
  const std::lock_guard lock(mutex_);
  return peaks_;
}

void Journal::reset_peak(PoolIndex pool) {
  const Pools now = pools();
  const std::lock_guard lock(mutex_);
  peaks_[pool] = now[pool];
}

void Journal::start_keeping_entries() {
  const std::lock_guard lock(mutex_);
  keeps_entries_ = true;
}

Journal::Entry Journal::take_entry() {
  std::unique_lock lock(mutex_);
  entry_kept_.wait(lock, [this] { return !kept_.empty(); });
  Entry entry = std::move(kept_.front());
  kept_.pop_front();
  return entry;
}

std::optional<std::vector<std::string>> Journal::phases() const {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::optional(phases_) : std::nullopt;
}

}  // namespace gc
