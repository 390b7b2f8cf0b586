#include "gc/director/collector_flags.h"

#include <fmt/core.h>

#include "gc/director/policy.h"

namespace gc::director {
namespace {

using support::Flag;

Flag<std::string> collector_flag{
    "Collector", kDefaultCollector,
    "How to collect: concurrent, none, semispace, mark-sweep, mark-compact, generational, immix or FILE.cpp"};
Flag<bool> use_serial{"UseSerialGC", false, "The same as -XX:Collector=generational"};
Flag<bool> use_epsilon{"UseEpsilonGC", false, "The same as -XX:Collector=none"};

void check_collector_flags(support::Problems& problems) {
  const std::string name = collector_name();
  const auto require_agreement = [&](const Flag<bool>& flag, std::string_view meaning) {
    if (*flag && name != meaning)
      problems.errors.push_back(
          fmt::format("-XX:+{} chooses the collector {}, but other flags choose {}", flag.name(), meaning, name));
  };
  require_agreement(use_serial, "generational");
  require_agreement(use_epsilon, "none");
  require_agreement(use_zgc, kDefaultCollector);
  collector_flag.set_default(name);
  if (!collector_stops_the_world()) return;

  for (const support::FlagBase* flag : support::all_flags()) {
    if (flag->is_set() && is_concurrent_only(*flag))
      problems.errors.push_back(
          fmt::format("-XX:{} is for the concurrent collector, and {} cannot honour it: it stops the program and "
                      "collects on one thread when the heap reaches its target, which -XX:HeapSizing sets",
                      flag->name(), name));
    if (!flag->is_set() || flag->name() != "HeapSizing") continue;
    if (name == "none") {
      problems.errors.emplace_back("-XX:HeapSizing cannot be honoured by the collector none, which never collects");
    } else if (flag->value_text() == "zgc-adaptive") {
      problems.errors.push_back(fmt::format(
          "-XX:HeapSizing=zgc-adaptive answers only to the cycles that ZGC's rules start, and {} has none", name));
    }
  }
}

const support::FlagCheck collector_check{check_collector_flags};

}  // namespace

bool is_concurrent_only(const support::FlagBase& flag) {
  const std::string_view name = flag.name();
  if (name == "GCPolicy") return flag.value_text() != kPolicyOfStoppedWorld;
  if (name == "ConcGCThreads") return flag.value_text() != "1";
  if (name.ends_with("TenuringThreshold")) return true;
  if (name.starts_with('Z')) return !name.starts_with("ZUncommit");
  if (owner_of(flag, Role::policy) || owner_of(flag, Role::old_trigger)) return true;
  return name == "OldTrigger" || name == "WeakRefPipeline" || name == "ClearWeakInYoung" || name == "MarkByPage";
}

std::string collector_name() {
  if (collector_flag.is_set()) return *collector_flag;
  return *use_serial ? "generational" : *use_epsilon ? "none" : kDefaultCollector;
}

}  // namespace gc::director
