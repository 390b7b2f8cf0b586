#include <charconv>
#include <cstring>

#include "gc/director/collector_flags.h"
#include "gc/director/heap_flags.h"
#include "gc/director/trace/writer.h"
#include "lab/commands/commands.h"
#include "lab/common/process.h"
#include "lab/run/input.h"
#include "lab/run/output.h"
#include "lab/run/recorder.h"
#include "lab/simulate/fit.h"
#include "support/text.h"
#include "support/vm_options.h"

namespace lab {
namespace {

using namespace gc::director;

constexpr const char* kDefaultTrace = "simulated.jsonl";
constexpr Seconds kLongestSimulation = 100h;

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
void inherit_flags(trace::Header recorded, const Snapshot& last) {
  const auto is_set = [](const char* name) { return support::find_flag(name)->is_set(); };
  const bool has_own_size = is_set("MaxHeapSize") || is_set("ActiveProcessorCount");
  const bool has_own_policy = std::ranges::any_of(support::all_flags(), [](const support::FlagBase* flag) {
    return flag->is_set() && !is_dimension(flag->name());
  });
  recorded.given["SoftMaxHeapSize"] = support::size_text(last.soft_max_heap);
  std::erase_if(recorded.given, [&](const auto& given) {
    const support::FlagBase* flag = support::find_flag(given.first);
    return !flag || flag->is_set() || (is_dimension(given.first) ? has_own_size : has_own_policy);
  });
  if (has_own_policy) recorded.selection.arguments.clear();
  recorded.restore_flags();
}

Workload workload_for(const SimulateOptions& options) {
  if (options.trace.empty()) {
    if (options.workload.empty())
      throw Error("give --trace FILE, or --workload NAME with one of: {}", shell_text(shipped_names("workloads")));
    return read_workload(shipped_or_own("workloads", options.workload));
  }
  Workload workload;
  with_trace(options.trace, [&](trace::Reader& reader) {
    if (reader.header().collector != kDefaultCollector)
      throw Error("it is of the collector {}, but the simulator models only {}", reader.header().collector,
                  kDefaultCollector);
    const History history(reader);
    workload = fit_workload(history);
    inherit_flags(reader.header(), history.last);
  });
  workload.name = "fitted to " + options.trace;
  return workload;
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
  support::VmOptions flags;
  for (const std::string& flag : options.flags)
    if (!flags.consume(flag)) flags.reject_unknown(flag);
  if (options.cores > 0) flags.consume(fmt::format("-XX:ActiveProcessorCount={}", options.cores));
  if (collector_stops_the_world())
    throw Error("the simulator models only the collector {}, and not {}. For real runs, use sweep --vary Collector=...",
                kDefaultCollector, collector_name());
  const std::string path = trace_path(options);
  for (const std::string& input : {options.trace, options.workload}) require_other_file(options.page, input);
  require_other_file(options.saved_workload, options.trace);

  Workload workload = workload_for(options);
  if (!options.duration.empty()) workload.duration = duration_in(options.duration);
  for (Workload::Phase& phase : workload.phases)
    phase.load.allocation_per_second = phase.load.allocation_per_second.scaled(options.rate);
  if (!options.saved_workload.empty()) write_workload(options.saved_workload, workload);
  // Nothing of this machine may show.
  give_unless_set("MaxHeapSize", support::size_text(workload.heap));
  give_unless_set("ActiveProcessorCount", std::to_string(workload.cores));
  if (const std::optional<int> status = flags.finish()) return *status == 0 ? 0 : kStatusOfErrors;

  const Selection selection = Selection::from_flags();
  const HeapConfig config = heap_config_from_flags();
  Run run{.name = selection.names.at(Role::policy),
          .simulated = workload.name,
          .settings = fmt::format("{}, workload {}, seed {}, {} cores, -Xmx{}", describe(selection), workload.name,
                                  options.seed, config.processors, support::size_text(config.max_heap))};
  Recorder recorder(run, !options.page.empty());
  std::optional<trace::Writer> writer;
  model::HeapModel heap(config, soft_max_heap_from_flags(), selection.make());
  heap.add_observer(recorder);
  if (!path.empty()) heap.add_observer(writer.emplace(path, selection, workload.name));
  support::modelled_time = &heap.state().now;
  run_workload(workload, options.seed, heap);
  support::modelled_time = nullptr;
  recorder.finish();
  if (writer) writer->finish(heap.state().now);
  if (const int error = support::lost_output_error)
    throw Error("the trace or a log is incomplete: {}", std::strerror(error));

  const std::span runs(&run, 1);
  if (!options.page.empty()) write_text(options.page, report_page(runs));
  fmt::print("{}", options.json ? json_text(summary_json(run)) + '\n' : summary_text(runs));
  if (!options.json && !path.empty()) fmt::print("The trace is {}.\n", path);
  return 0;
}

}  // namespace lab
