#include <charconv>
#include <cstring>

#include "gc/director/collector_flags.h"
#include "gc/director/heap_flags.h"
#include "lab/commands/commands.h"
#include "lab/common/process.h"
#include "lab/run/output.h"
#include "lab/simulate/calibration.h"
#include "lab/simulate/profiled_survival.h"
#include "support/text.h"
#include "support/vm_options.h"

namespace lab {
namespace {

using namespace gc::director;

constexpr const char* kDefaultTrace = "simulated.jsonl";
constexpr Seconds kLongestSimulation = 100h;
constexpr std::size_t kMostNeighbours = 63;

/// Recorded values of these hold only while the heap and the cores are the recorded ones.
bool is_dimension(std::string_view flag) { return std::ranges::count(kDimensionFlags, flag) != 0; }

Seconds duration_in(const std::string& text) {
  double count = 0;
  const char* end = text.data() + text.size();
  const std::string_view unit(std::from_chars(text.data(), end, count).ptr, end);
  const Seconds duration = count * (unit == "h"                    ? 1h
                                    : unit == "m" || unit == "min" ? 1min
                                    : unit == "s" || unit.empty()  ? 1s
                                                                   : 0s);
  if (!(duration > 0s && duration <= kLongestSimulation))
    throw Error("--duration {}: expected a time such as 90s, 15m or 1h, up to 100h", text);
  return duration;
}

void give_unless_set(const char* name, const std::string& value) {
  support::FlagBase& flag = *support::find_flag(name);
  if (flag.is_set()) return;
  if (const auto error = flag.parse(value)) throw Error("-XX:{}={}: {}", name, value, *error);
}

/// The recorded run's flags fill in for the user's, in two groups: the heap's dimensions, and the policy's.
void inherit_flags(trace::Header recorded, Bytes soft_max_heap) {
  const auto is_set = [](const char* name) { return support::find_flag(name)->is_set(); };
  const bool has_own_size = is_set("MaxHeapSize") || is_set("ActiveProcessorCount");
  const bool has_own_policy = std::ranges::any_of(support::all_flags(), [](const support::FlagBase* flag) {
    return flag->is_set() && !is_dimension(flag->name());
  });
  recorded.given["SoftMaxHeapSize"] = support::size_text(soft_max_heap);
  std::erase_if(recorded.given, [&](const auto& given) {
    const support::FlagBase* flag = support::find_flag(given.first);
    return !flag || flag->is_set() || (is_dimension(given.first) ? has_own_size : has_own_policy);
  });
  if (has_own_policy) recorded.selection.arguments.clear();
  recorded.restore_flags();
}

Workload named_workload(const std::string& name) {
  if (name.empty())
    throw Error("give --trace FILE, or --workload NAME with one of: {}", shell_text(shipped_names("workloads")));
  return read_workload(shipped_or_own("workloads", name));
}

model::Machine in_group(model::Machine machine, const std::string& memory) {
  const std::optional<Bytes> limit = support::parse_size(memory);
  if (!(limit > 0_B)) throw Error("--memory {}: expected a size such as 512m or 2g", memory);
  machine.memory = machine.available = machine.container_limit = *limit;
  machine.container_usage = {};
  return machine;
}

/// The neighbours run for as long as the first.
std::vector<Workload> with_neighbours(Workload first, const Words& names) {
  if (names.size() > kMostNeighbours) throw Error("--beside takes at most {} workloads", kMostNeighbours);
  std::vector<Workload> all{std::move(first)};
  for (const std::string& name : names) {
    all.push_back(read_workload(shipped_or_own("workloads", name)));
    all.back().duration = all.front().duration;
  }
  return all;
}

support::VmOptions give_flags(const SimulateOptions& options) {
  support::FreshFlags::reset_all();
  support::VmOptions flags;
  for (const std::string& flag : options.flags)
    if (!flags.consume(flag)) flags.reject_unknown(flag);
  if (options.cores > 0) flags.consume(fmt::format("-XX:ActiveProcessorCount={}", options.cores));
  if (collector_stops_the_world())
    throw Error("the simulator models only the collector {}, and not {}. For real runs, use sweep --vary Collector=...",
                kDefaultCollector, collector_name());
  return flags;
}

/// Takes -XX:GCTrace over, since the simulator marks its trace as simulated.
std::string trace_path(const SimulateOptions& options) {
  support::FlagBase& flag = *support::find_flag("GCTrace");
  std::string path = options.output.empty() ? flag.value_text() : options.output;
  flag.reset();
  if (path.ends_with(".html")) throw Error("-o names the trace. For a page, write --report {}", path);
  return path.empty() && !options.json && options.page.empty() ? kDefaultTrace : path;
}

}  // namespace

int simulate(const SimulateOptions& options) {
  for (const std::string& input : {options.trace, options.workload}) require_other_file(options.page, input);
  Words kept_inputs = options.neighbours;
  kept_inputs.push_back(options.profile);
  for (const std::string& input : kept_inputs)
    for (const std::string& output : {options.page, options.saved_workload, options.output})
      require_other_file(output, input);
  require_other_file(options.saved_workload, options.trace);
  Simulation simulation{.seed = options.seed, .keeps_details = !options.page.empty()};
  // This needs the flags to itself, so it comes before the user's.
  std::optional<Calibration> calibration;
  if (!options.trace.empty()) calibration.emplace(options.trace, simulation);

  support::VmOptions flags = give_flags(options);
  const std::string path = trace_path(options);
  if (calibration) inherit_flags(calibration->header, calibration->soft_max_heap);
  Workload workload = calibration ? calibration->workload : named_workload(options.workload);
  if (!options.duration.empty()) workload.duration = duration_in(options.duration);
  for (Workload::Phase& phase : workload.phases)
    phase.load.allocation_per_second = phase.load.allocation_per_second.scaled(options.rate);
  if (!options.memory.empty()) workload.machine = in_group(workload.machine.value_or(model::Machine{}), options.memory);
  if (!options.profile.empty()) ProfiledSurvival::read(options.profile).apply_to(workload);
  if (!options.saved_workload.empty()) write_workload(options.saved_workload, workload);
  // Nothing of this machine may show.
  give_unless_set("MaxHeapSize", support::size_text(workload.heap));
  give_unless_set("ActiveProcessorCount", std::to_string(workload.cores));
  if (const std::optional<int> status = flags.finish()) return *status == 0 ? 0 : kStatusOfErrors;

  simulation.trace = path;
  simulation.enforces_memory = !options.memory.empty() || !options.neighbours.empty();
  std::vector<Run> heaps =
      simulation.run_together(with_neighbours(std::move(workload), options.neighbours), Selection::from_flags(),
                              heap_config_from_flags(), soft_max_heap_from_flags());
  Run& run = heaps.front();
  if (const int error = support::lost_output_error)
    throw Error("the trace or a log is incomplete: {}", std::strerror(error));

  Json summary = summary_json(run);
  if (calibration) summary["calibration"] = calibration->json();
  std::vector<Run> runs = calibration ? calibration->beside(std::move(run)) : std::vector{std::move(run)};
  for (Run& neighbour : std::span(heaps).subspan(1)) {
    summary["beside"].push_back(summary_json(neighbour));
    runs.push_back(std::move(neighbour));
  }
  if (!options.page.empty()) write_text(options.page, report_page(runs));
  fmt::print("{}", options.json ? json_text(summary) + '\n' : summary_text(runs));
  if (!options.json && !path.empty()) fmt::print("The trace is {}.\n", path);
  return 0;
}

}  // namespace lab
