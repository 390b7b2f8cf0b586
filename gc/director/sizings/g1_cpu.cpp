#include "gc/director/sizings/g1_cpu.h"

#include <algorithm>
#include <utility>

#include "gc/director/sizings/g1.h"

namespace gc::director::g1_cpu {
namespace {

using support::Flag;

constexpr Options kDefaults;

Flag<std::int64_t> band_flag{"G1CPUUsageDeviationPercent", 25, 0, 100,
                             "By how many percent the collector's share of the time may stray from GCTimeRatio's"};
Flag<std::int64_t> expand_threshold_flag{"G1CPUUsageExpandThreshold", kDefaults.expand_threshold, 1, 10,
                                         "Young cycles above that band, less those below, at which the heap grows"};
Flag<std::int64_t> shrink_threshold_flag{"G1CPUUsageShrinkThreshold", kDefaults.shrink_threshold, 1, 10,
                                         "Young cycles below that band, less those above, at which the heap shrinks"};
Flag<std::int64_t> shrink_percent_flag{"G1ShrinkByPercentOfAvailable", 50, 0, 100,
                                       "The largest step of shrinking, in percent of the memory to spare"};

class CpuUsageSizing final : public g1::Sizing {
public:
  CpuUsageSizing() : Sizing(shared_options()) {}

private:
  static g1::Options shared_options() {
    g1::Options options = g1::Options::from_flags();
    options.counts_old_cycles = true;
    options.shrink_after_every_major = false;
    return options;
  }

  Bytes adjusted(const Snapshot& s, Bytes target, double short_share, double long_share, Decision& decision) override {
    const Bytes next_eden = s.config.headroom() + s.young.last_cycle.allocated;
    const Bytes spare = target - (s.used - s.eden) - next_eden;
    const Bytes wanted = deviation_.after_cycle(short_share, long_share, target, spare, s.config.max_heap);
    decision.weigh({"G1 CPU Usage",
                    wanted != target,
                    {{"short_share", short_share}, {"long_share", long_share}, {"wanted_mb", wanted.in_mib()}}});
    return wanted;
  }

  Deviation deviation_{Options::from_flags()};
};

const PolicyKind g1_cpu_kind{
    Role::sizing, "g1-cpu", make_policy<CpuUsageSizing>,
    g1::shared_flags_and({&band_flag, &expand_threshold_flag, &shrink_threshold_flag, &shrink_percent_flag})};

}  // namespace

Options Options::from_flags() {
  const g1::Options shared = g1::Options::from_flags();
  return {.time_ratio = shared.is_time_ratio_given ? shared.time_ratio : kDefaults.time_ratio,
          .band = static_cast<double>(*band_flag) / 100,
          .expand_threshold = static_cast<int>(*expand_threshold_flag),
          .shrink_threshold = static_cast<int>(*shrink_threshold_flag),
          .expand_share = shared.expand_share,
          .shrink_share = static_cast<double>(*shrink_percent_flag) / 100};
}

Bytes Deviation::after_cycle(double short_share, double long_share, Bytes target, Bytes spare, Bytes max_heap) {
  const double wanted = g1::scaled_to_heap(1 / (1 + options_.time_ratio), target, max_heap);
  const double short_deviation = short_share / wanted - 1;
  const double long_deviation = long_share / wanted - 1;
  if (std::abs(short_deviation) > options_.band) count_ += short_deviation > 0 ? 1 : -1;
  if (!std::exchange(is_first_, false)) deviations_.add(short_deviation);

  const bool is_review = ++cycles_ == Recent<double>::kLength;
  const double mean = deviations_.sum() / std::max(1, deviations_.size());
  const double deviation = is_review ? std::max(mean, long_deviation) : mean;
  const double strength = 1 / (1 + std::exp(-6 * (std::abs(deviation) - 1)));
  const bool grows = count_ >= options_.expand_threshold || (is_review && long_deviation > options_.band);
  const bool shrinks = count_ <= -options_.shrink_threshold || (is_review && long_deviation < -options_.band);
  if (grows || shrinks || is_review) {
    count_ = grows || shrinks ? 0 : count_ / 2;
    cycles_ = 0;
  }

  if (!grows) return shrinks ? target - spare.scaled(std::lerp(0.1, 1.0, strength) * options_.shrink_share) : target;
  const Bytes room = max_heap - target;
  const Bytes growth = std::min(target, room.scaled(options_.expand_share)).scaled(std::lerp(0.2, 2.0, strength));
  return target + std::min(std::max(growth, kPageSize), room);
}

}  // namespace gc::director::g1_cpu
