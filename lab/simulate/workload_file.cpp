#include "lab/common/json.h"
#include "lab/simulate/workload.h"

namespace lab {
namespace {

using namespace support::literals;

constexpr Format kWorkloadFormat{"minivm-workload", 1};
constexpr double kMostMb = 4 << 20;
constexpr double kMostCores = 4096;
constexpr double kMostMachineMb = 1 << 30;
constexpr double kMostThreads = 1e6;
constexpr double kMostSeconds = 1e6;

constexpr std::pair<const char*, Seconds model::Costs::*> kCostKeys[] = {
    {"fixed_ms", &model::Costs::fixed},
    {"young_ms_per_live_mb", &model::Costs::young_per_live_mib},
    {"young_ms_per_used_mb", &model::Costs::young_per_used_mib},
    {"old_ms_per_live_mb", &model::Costs::old_per_live_mib},
    {"waiting_ms", &model::Costs::waiting},
    {"pauses_ms", &model::Costs::pauses},
    {"commit_cpu_ms_per_mb", &model::Costs::commit_cpu_per_mib},
    {"commit_delay_ms_per_mb", &model::Costs::commit_delay_per_mib},
};

constexpr std::pair<const char*, double model::Costs::*> kShareKeys[] = {
    {"serial_share", &model::Costs::serial_share},
    {"marking_share", &model::Costs::marking_share},
    {"director_cores", &model::Costs::director_cores},
};

constexpr std::pair<const char*, Bytes model::Machine::*> kMemoryKeys[] = {
    {"memory_mb", &model::Machine::memory},
    {"available_mb", &model::Machine::available},
    {"container_limit_mb", &model::Machine::container_limit},
    {"container_usage_mb", &model::Machine::container_usage},
};

/// An object of numbers with ranges and defaults.
class Numbers {
public:
  explicit Numbers(const JsonPart& object, std::vector<std::string_view> other_keys = {})
      : object_(object), keys_(std::move(other_keys)) {}

  double get(const char* key, double fallback, double most, double least = 0) {
    keys_.emplace_back(key);
    return object_.has(key) ? object_[key].number(least, most) : fallback;
  }
  Bytes size(const char* key, Bytes fallback) { return (1_MiB).scaled(get(key, fallback.in_mib(), kMostMb)); }

  bool truth(const char* key) {
    keys_.emplace_back(key);
    return object_.truth_or(key, false);
  }

  /// After the last get.
  void require_no_others() const { object_.allow_only(keys_); }

private:
  const JsonPart& object_;
  std::vector<std::string_view> keys_;
};

model::Costs costs_in(const JsonPart& object) {
  Numbers numbers(object);
  model::Costs costs;
  for (const auto& [key, member] : kCostKeys)
    costs.*member = 1ms * numbers.get(key, support::in_milliseconds(costs.*member), 1e5);
  for (const auto& [key, member] : kShareKeys) costs.*member = numbers.get(key, costs.*member, 1);
  numbers.require_no_others();
  return costs;
}

model::Machine machine_in(const JsonPart& object) {
  Numbers numbers(object);
  model::Machine machine{.cpu_quota = numbers.get("cpu_quota", 0, kMostCores),
                         .load_average = numbers.get("load_average", 0, kMostThreads)};
  for (const auto& [key, member] : kMemoryKeys) machine.*member = (1_MiB).scaled(numbers.get(key, 0, kMostMachineMb));
  if (!object.has("available_mb")) machine.available = machine.memory;
  numbers.require_no_others();
  return machine;
}

Json machine_json(const model::Machine& machine) {
  Json json{{"cpu_quota", machine.cpu_quota}, {"load_average", machine.load_average}};
  for (const auto& [key, member] : kMemoryKeys) json[key] = (machine.*member).in_mib();
  return json;
}

/// What a phase leaves out stays as it was in the one before, but for system_gc.
Workload::Phase phase_in(const JsonPart& object, const Workload::Phase& before) {
  Numbers numbers(object);
  const model::Load& load = before.load;
  const Workload::Phase phase{Seconds(numbers.get("seconds", before.duration.count(), kMostSeconds, 1e-4)),
                              {.allocation_per_second = numbers.size("allocation_mb_s", load.allocation_per_second),
                               .window = numbers.size("window_mb", load.window),
                               .long_lived = numbers.size("long_lived_mb", load.long_lived),
                               .turnover = numbers.get("turnover", load.turnover, 1e6),
                               .busy_cores = numbers.get("busy_cores", load.busy_cores, kMostCores),
                               .neighbour_cores = numbers.get("neighbour_cores", load.neighbour_cores, kMostCores),
                               .growth_share = numbers.get("growth_share", load.growth_share, 1),
                               .waiting_threads = numbers.get("waiting_threads", load.waiting_threads, kMostThreads),
                               .compiler_share = numbers.get("compiler_share", load.compiler_share, 1),
                               .native = numbers.size("native_mb", load.native)},
                              numbers.get("cost_factor", before.cost_factor, 1000),
                              numbers.truth("system_gc")};
  numbers.require_no_others();
  return phase;
}

Json phase_json(const Workload::Phase& phase) {
  const model::Load& load = phase.load;
  return {{"seconds", phase.duration.count()},
          {"allocation_mb_s", load.allocation_per_second.in_mib()},
          {"window_mb", load.window.in_mib()},
          {"long_lived_mb", load.long_lived.in_mib()},
          {"turnover", load.turnover},
          {"busy_cores", load.busy_cores},
          {"neighbour_cores", load.neighbour_cores},
          {"growth_share", load.growth_share},
          {"waiting_threads", load.waiting_threads},
          {"compiler_share", load.compiler_share},
          {"native_mb", load.native.in_mib()},
          {"cost_factor", phase.cost_factor},
          {"system_gc", phase.is_system_gc}};
}

}  // namespace

Workload read_workload(const fs::path& path) {
  Workload workload{.name = path.stem()};
  kWorkloadFormat.read(path, [&](const JsonPart& json) {
    Workload::Phase phase{1s};
    Seconds once{};
    for (const JsonPart& object : json["phases"].elements())
      once += workload.phases.emplace_back(phase = phase_in(object, phase)).duration;
    if (workload.phases.empty()) throw Error("it has no phases");
    if (json.has("costs")) workload.costs = costs_in(json["costs"]);
    if (json.has("machine")) workload.machine = machine_in(json["machine"]);

    Numbers numbers(json, {"format", "version", "description", "costs", "machine", "phases"});
    workload.is_detailed = numbers.truth("detailed");
    workload.cores = static_cast<int>(numbers.get("cores", workload.cores, kMostCores, 1));
    workload.heap = numbers.size("heap_mb", 2_GiB);
    workload.duration = Seconds(numbers.get("seconds", once.count(), kMostSeconds));
    workload.noise = numbers.get("noise", 0, 1);
    numbers.require_no_others();
  });
  return workload;
}

void write_workload(const fs::path& path, const Workload& workload) {
  Json json = kWorkloadFormat.start();
  json.update({{"description", workload.name},
               {"cores", workload.cores},
               {"heap_mb", workload.heap.in_mib()},
               {"seconds", workload.duration.count()},
               {"noise", workload.noise},
               {"detailed", workload.is_detailed}});
  if (workload.machine) json["machine"] = machine_json(*workload.machine);
  for (const auto& [key, member] : kCostKeys) json["costs"][key] = support::in_milliseconds(workload.costs.*member);
  for (const auto& [key, member] : kShareKeys) json["costs"][key] = workload.costs.*member;
  for (const Workload::Phase& phase : workload.phases) json["phases"].push_back(phase_json(phase));
  write_text(path, json_text(json, 1) + '\n');
}

}  // namespace lab
