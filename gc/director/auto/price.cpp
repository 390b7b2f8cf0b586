#include "gc/director/auto/price.h"

#include <algorithm>
#include <cmath>

#include "gc/director/policy.h"

namespace gc::director::automatic {
namespace {

constexpr int kUsualPriority = 5;
/// So the scale runs from eight times the usual weight to an eighth of it.
constexpr double kHalvingsPerPriority = 0.6;
/// Memory is scarce once less than this share of it is left.
constexpr double kScarceShare = 0.25;

}  // namespace

support::Flag<std::int64_t> memory_priority_flag{"MemoryPriority", kUsualPriority, 0, 10,
                                                 "What auto saves: from 0, CPU time, to 10, memory"};
support::Flag<double> cpu_weight_flag{
    "AutoCpuWeight", kUsualWeight, 0.1, 1000,
    "In place of MemoryPriority: percent of memory that auto must save to spend one percent more CPU time"};

double weight_from_flags() {
  if (!cpu_weight_flag.is_set())
    return kUsualWeight * std::exp2(kHalvingsPerPriority * static_cast<double>(kUsualPriority - *memory_priority_flag));
  if (memory_priority_flag.is_set())
    throw PolicyError("-XX:MemoryPriority and -XX:AutoCpuWeight set the same thing: give only one");
  return *cpu_weight_flag;
}

std::optional<Bytes> memory_left(const Snapshot& s) {
  const support::MachineState& machine = s.machine;
  std::optional<Bytes> left;
  if (machine.memory_available > 0_B) left = machine.memory_available;
  if (machine.container_limit > 0_B) {
    const Bytes in_group = machine.container_limit - machine.container_usage;
    left = std::min(in_group, left.value_or(in_group));
  }
  return left;
}

double plenty(const Snapshot& s) {
  const std::optional<Bytes> left = memory_left(s);
  if (!left) return 1;
  const Bytes total = s.machine.container_limit > 0_B ? s.machine.container_limit : s.machine.memory_total;
  // A large machine can have a small share left, and yet far more than this process could give back.
  const Bytes enough = std::min(total.scaled(kScarceShare), footprint(s) * 2);
  return *left < enough ? *left / enough : 1;
}

}  // namespace gc::director::automatic
