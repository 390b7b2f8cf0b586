#include "gc/director/zgc/deadline.h"

#include <algorithm>

namespace gc::director::zgc {
namespace {

/// Start when no more than this share of the time left would be to spare. ZGC's.
constexpr double kMargin = 0.05;
/// One byte a second, which keeps an idle program from dividing by zero.
constexpr double kLeastRate = 1;

/// A young cycle's work, in seconds.
struct Work {
  double serial;
  double parallel;

  double duration(double workers) const { return serial + parallel / workers; }
  double workers_to_finish_in(double time) const { return parallel / std::max(time - serial, 0.001); }
};

Work whole_cycle(const Snapshot& s) { return {s.young.serial_time.bound(), s.young.parallel_time.bound()}; }

double in_mib(double bytes) { return bytes / (1_MiB).as_double(); }

int workers_for(const Snapshot& s, Work work, double time_left) {
  const double most = s.config.young_workers;
  if (!s.warm()) return s.config.young_workers;

  double workers = std::clamp(std::ceil(work.workers_to_finish_in(time_left)), 1.0, most);
  if (const double last = s.young.last_workers; workers < last) {
    // Fewer workers end later, which leaves the next cycle less time. Drop them only if that one fits too.
    const double next_time_left = time_left + s.young.since.count() - (work.duration(workers) - work.duration(last));
    workers = std::ceil(std::clamp(work.workers_to_finish_in(next_time_left) + 0.5, workers, last));
  }
  return static_cast<int>(std::min(workers, most));
}

Deadline deadline(std::string_view rule, const Snapshot& s, Bytes capacity, double rate, Work work) {
  const Bytes free = s.free_below(capacity);
  const double unsteadiness = s.allocation_rate.deviation / (s.allocation_rate.average + kLeastRate);
  const double time_left = free.as_double() / std::max(rate, kLeastRate) / (1 + unsteadiness);
  const int workers = workers_for(s, work, time_left);
  const double duration = work.duration(workers);
  return {{rule,
           time_left - duration <= kMargin * time_left,
           {{"free_mb", free.in_mib()},
            {"rate_mb_s", in_mib(rate)},
            {"time_left_s", time_left},
            {"duration_s", duration},
            {"workers", static_cast<double>(workers)}}},
          workers};
}

double spike_rate(const Snapshot& s, const Options& options, double usual) {
  return options.spike_tolerance * usual + kOneInAThousand * s.allocation_rate.deviation + kLeastRate;
}

}  // namespace

Deadline soft_deadline(const Snapshot& s) {
  return deadline("Minor Allocation Rate (Soft)", s, s.target, s.allocation_rate.average, whole_cycle(s));
}

Deadline hard_deadline(const Snapshot& s, const Options& options) {
  const double rate = spike_rate(s, options, std::max(s.allocation_rate.predicted, s.allocation_rate.average));
  return deadline("Minor Allocation Rate (Hard)", s, s.config.max_heap, rate, whole_cycle(s));
}

Deadline semi_hard_deadline(const Snapshot& s) {
  const Work whole = whole_cycle(s);
  const WorkTimes& done = s.young.work_so_far;
  const Work rest{std::abs(whole.serial - done.serial.count()), std::abs(whole.parallel - done.parallel.count())};
  return deadline("Minor Allocation Rate (Semi-Hard)", s, s.config.max_heap, s.allocation_rate.average, rest);
}

Verdict static_deadline(const Snapshot& s, const Options& options) {
  const Bytes free = s.free_below(s.target);
  const double rate = spike_rate(s, options, s.allocation_rate.average);
  const double time_left = free.as_double() / rate;
  const double duration = whole_cycle(s).duration(s.config.young_workers);
  return {
      "Minor Allocation Rate (Static)",
      time_left <= duration,
      {{"free_mb", free.in_mib()}, {"rate_mb_s", in_mib(rate)}, {"time_left_s", time_left}, {"duration_s", duration}}};
}

}  // namespace gc::director::zgc
