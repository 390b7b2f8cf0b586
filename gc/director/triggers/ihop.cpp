#include "gc/director/triggers/ihop.h"

#include <algorithm>

#include "gc/director/policy.h"

namespace gc::director::ihop {
namespace {

using support::Flag;

// All are G1's.
constexpr double kSampleWeight = 0.05;
constexpr int kSamplesToAdapt = 3;
constexpr int kSamplesToTrust = 5;
/// ZGC lets the young generation fill the heap, which without this limit would leave no room for any old one.
constexpr double kMostYoungShare = 0.6;

Flag<double> occupancy_flag{"InitiatingHeapOccupancyPercent", 45, 0, 100,
                            "Start an old cycle when the old generation holds this percentage of the heap target"};
Flag<bool> adaptive_flag{"G1UseAdaptiveIHOP", true, "After three old cycles, predict the latest safe start instead"};
Flag<double> reserve_flag{"G1ReservePercent", 10, 0, 50, "Percent of -Xmx that adaptive IHOP keeps free"};
Flag<double> waste_flag{"G1HeapWastePercent", 5, 0, 100, "Percent of the heap that adaptive IHOP counts as unusable"};
Flag<double> confidence_flag{"G1ConfidencePercent", 50, 0, 100,
                             "Percent of a standard deviation that adaptive IHOP adds to its predictions"};

class Ihop final : public Policy {
public:
  Decision decide(const Snapshot& s) override {
    if (s.ended(Generation::old)) marking_time_.add(s.old.last_cycle.duration().count(), kSampleWeight);
    if (s.ended(Generation::young)) sample(s.young.last_cycle);

    Decision decision;
    if (!s.can_start_major() || !(s.ended(Generation::young) || s.event == Event::large_allocation)) return decision;
    const bool adapts = options_.adaptive && std::min(marking_time_.count, growth_rate_.count) >= kSamplesToAdapt;
    const Bytes threshold = adapts ? adaptive_threshold(s, Seconds(predict(marking_time_, options_)),
                                                        predict(growth_rate_, options_), young_size_, options_)
                                   : static_threshold(s, options_);
    if (decision.weigh({adapts ? "Adaptive IHOP" : "Static IHOP",
                        s.old.used + s.request > threshold,
                        {{"old_mb", s.old.used.in_mib()},
                         {"request_mb", s.request.in_mib()},
                         {"threshold_mb", threshold.in_mib()}}}))
      decision.start(Collection::major, "IHOP");
    return decision;
  }

private:
  void sample(const Cycle& young) {
    if (!young.is_full && young.end > last_end_)
      growth_rate_.add(young.result.promoted.as_double() / (young.end - last_end_).count(), kSampleWeight);
    last_end_ = young.end;
    if (young.collection == Collection::minor) young_size_ = young.used_at_start;
  }

  Options options_ = Options::from_flags();
  DecayingSeries marking_time_;
  DecayingSeries growth_rate_;
  Bytes young_size_;
  Seconds last_end_{};
};

const PolicyKind ihop_kind{Role::old_trigger,
                           "ihop",
                           make_policy<Ihop>,
                           {&occupancy_flag, &adaptive_flag, &reserve_flag, &waste_flag, &confidence_flag}};

}  // namespace

Options Options::from_flags() {
  return {.occupancy = *occupancy_flag / 100,
          .adaptive = *adaptive_flag,
          .reserve = *reserve_flag / 100,
          .waste = *waste_flag / 100,
          .confidence = *confidence_flag / 100};
}

Bytes static_threshold(const Snapshot& s, const Options& options) { return s.target.scaled(options.occupancy); }

Bytes adaptive_threshold(const Snapshot& s, Seconds marking_time, double growth_rate, Bytes young_size,
                         const Options& options) {
  const Bytes usable = std::min(s.config.max_heap.scaled(std::max(0.0, 1 - options.reserve - options.waste)),
                                s.target.scaled(1 - options.waste));
  return usable - (1_B).scaled(marking_time.count() * growth_rate) -
         std::min(young_size, s.target.scaled(kMostYoungShare));
}

double predict(const DecayingSeries& series, const Options& options) {
  const double doubt = series.mean * std::max(0, kSamplesToTrust - series.count) / 2;
  return series.mean + options.confidence * std::max(std::sqrt(series.variance), doubt);
}

}  // namespace gc::director::ihop
