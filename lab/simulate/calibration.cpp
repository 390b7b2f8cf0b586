#include "lab/simulate/calibration.h"

#include <fmt/format.h>

#include "gc/director/collector_flags.h"
#include "lab/run/input.h"
#include "lab/run/output.h"
#include "lab/simulate/fit.h"

namespace lab {
namespace {

using namespace gc::director;

constexpr std::pair<const char*, const char*> kComparedFigures[] = {{"collections", "collections"},
                                                                    {"peak_committed_mb", "peak memory"},
                                                                    {"mean_committed_mb", "mean memory"},
                                                                    {"gc_cpu_s", "GC CPU"},
                                                                    {"duration_s", "duration"}};

Json compared_figures(const Run& run) {
  Json figures = summary_json(run);
  figures["collections"] = run.minor_cycles + run.major_cycles;
  return figures;
}

}  // namespace

Calibration::Calibration(const std::string& trace, const Simulation& simulation) {
  History history;
  with_trace(trace, [&](trace::Reader& reader) {
    header = reader.header();
    if (header.collector != kDefaultCollector)
      throw Error("it is of the collector {}, but the simulator models only {}", header.collector, kDefaultCollector);
    recorded_ = read_trace(reader, {}, [&](const trace::Record& record) { history.add(record); });
    workload = fit_workload(history);
    header.restore_flags();
  });
  workload.name = "fitted to " + trace;
  soft_max_heap = history.last.soft_max_heap;
  recorded_.name = header.selection.names.at(Role::policy) + " (recorded)";

  // The user may be asking for another policy or a larger heap just because these fail.
  try {
    simulated_ =
        simulation.run(workload, Selection::from_flags(header.selection.scripts), history.last.config, soft_max_heap);
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
  }
}

Json Calibration::errors() const {
  const Json recorded = compared_figures(recorded_);
  const Json simulated = compared_figures(*simulated_);
  Json errors = Json::object();
  for (const auto& [key, words] : kComparedFigures)
    if (const double truth = recorded.value(key, 0.0); truth > 0)
      errors[key] = to_millionths(simulated.value(key, 0.0) / truth - 1);
  return errors;
}

std::string Calibration::verdict() const {
  if (!simulated_) return fmt::format("The recorded run failed in the model, so nothing vouches for it: {}.", failure_);
  const Json shares = errors();
  std::vector<std::string> parts;
  for (const auto& [key, words] : kComparedFigures)
    if (shares.contains(key))
      parts.push_back(fmt::format("{:+}% in {}", std::lround(100 * shares.value(key, 0.0)), words));
  return fmt::format("Under the recorded policy and heap, the model is off by {}. Expect more under any other.",
                     fmt::join(parts, ", "));
}

Json Calibration::json() const {
  Json json{{"recorded", summary_json(recorded_)}};
  json.update(simulated_ ? Json{{"simulated", summary_json(*simulated_)}, {"error", errors()}}
                         : Json{{"failure", failure_}});
  return json;
}

std::vector<Run> Calibration::beside(Run prediction) const {
  std::vector runs{recorded_};
  if (simulated_ && summary_json(*simulated_) != summary_json(prediction)) {
    runs.push_back(*simulated_);
    if (prediction.name == simulated_->name) prediction.name += ", changed";
  }
  prediction.notes.push_back(verdict());
  runs.push_back(std::move(prediction));
  return runs;
}

}  // namespace lab
