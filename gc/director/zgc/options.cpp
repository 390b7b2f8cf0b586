#include "gc/director/zgc/options.h"

#include "gc/director/readings.h"
#include "support/flag.h"

namespace gc::director::zgc {
namespace {

using support::Flag;

constexpr Options kDefaults;
/// People write ten years to mean never.
constexpr double kCenturyInSeconds = 100.0 * 365 * 24 * 3600;

Flag<double> spike_tolerance_flag{"ZAllocationSpikeTolerance", kDefaults.spike_tolerance, 0, 1000,
                                  "Start cycles early enough for the allocation rate to grow by this factor"};
Flag<bool> proactive_flag{"ZProactive", kDefaults.proactive, "Start majors while they cost under 2% of the time"};
Flag<bool> dynamic_workers_flag{"UseDynamicNumberOfGCThreads", kDefaults.dynamic_workers,
                                "Give each cycle only the workers that it needs"};

Flag<double> minor_interval_flag{"ZCollectionIntervalMinor", kDefaults.minor_interval.count(), -1, kCenturyInSeconds,
                                 "Most seconds between young cycles; off unless positive"};
Flag<double> major_interval_flag{"ZCollectionIntervalMajor", kDefaults.major_interval.count(), -1, kCenturyInSeconds,
                                 "Most seconds between old cycles; off unless positive"};
const support::FlagAlias interval_alias{"ZCollectionInterval", major_interval_flag};
Flag<bool> timers_only_flag{"ZCollectionIntervalOnly", kDefaults.timers_only, "Turn off every rule but the two timers"};

Flag<double> young_limit_flag{"ZYoungCompactionLimit", kDefaults.young_compaction_limit * 100, 0, 100,
                              "Percent of garbage that may stay in young pages"};
Flag<double> old_limit_flag{"ZFragmentationLimit", kDefaults.fragmentation_limit * 100, 0, 100,
                            "Percent of garbage that may stay in old pages"};
Flag<std::int64_t> tenuring_flag{"ZTenuringThreshold", -1, -1, kAges - 1,
                                 "Age at which objects are promoted; -1 computes it in each cycle"};
Flag<std::int64_t> initial_tenuring_flag{
    "InitialTenuringThreshold", -1, 0, kAges - 1,
    "Age at which the first young cycles promote, until there are objects of that age to judge by"};
Flag<std::int64_t> max_tenuring_flag{"MaxTenuringThreshold", kAges - 1, 0, kAges - 1,
                                     "Limit on the computed age; unless given, lower in a small heap"};

Flag<bool> uncommit_flag{"ZUncommit", kDefaults.uncommit, "Give unused heap memory back to the system"};
Flag<double> uncommit_delay_flag{
    "ZUncommitDelay", kDefaults.uncommit_delay.count(), 0, kCenturyInSeconds,
    "Seconds for which memory must lie unused before it is given back; unless given, less under auto"};

void check_tenuring_flags(support::Problems& problems) {
  for (const auto* flag : {&tenuring_flag, &initial_tenuring_flag})
    if (**flag > *max_tenuring_flag)
      problems.errors.push_back(std::string(flag->name()) + " must not exceed MaxTenuringThreshold");
}

const support::FlagCheck tenuring_check{check_tenuring_flags};

}  // namespace

Options Options::from_flags() {
  Options options{.spike_tolerance = *spike_tolerance_flag,
                  .proactive = *proactive_flag,
                  .dynamic_workers = *dynamic_workers_flag,
                  .minor_interval = Seconds(*minor_interval_flag),
                  .major_interval = Seconds(*major_interval_flag),
                  .timers_only = *timers_only_flag,
                  .young_compaction_limit = *young_limit_flag / 100,
                  .fragmentation_limit = *old_limit_flag / 100,
                  .uncommit = *uncommit_flag,
                  .uncommit_delay = Seconds(*uncommit_delay_flag)};
  options.uncommit_delay_is_given = uncommit_delay_flag.is_set();
  if (*tenuring_flag >= 0) options.tenuring_threshold = static_cast<int>(*tenuring_flag);
  if (initial_tenuring_flag.is_set()) options.initial_tenuring_threshold = static_cast<int>(*initial_tenuring_flag);
  if (max_tenuring_flag.is_set()) options.max_tenuring_threshold = static_cast<int>(*max_tenuring_flag);
  return options;
}

}  // namespace gc::director::zgc
