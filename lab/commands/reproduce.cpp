#include "lab/commands/commands.h"
#include "lab/evaluate/evaluation.h"
#include "lab/sweep/artifact.h"
#include "lab/sweep/experiment.h"

namespace lab {
namespace {

bool is_sweep(const fs::path& name) { return fs::exists(name / kPlanFile); }

/// Returns the exit status.
int run_and_print(const fs::path& folder, Plan plan, const ReproduceOptions& options,
                  support::FunctionRef<std::string(const Sweep&, const Comparison&)> tables) {
  if (options.runs > 0) plan.runs = options.runs;
  Sweep sweep(folder, plan);
  sweep.check_inputs(options.redoes_changed);
  keep_inputs(sweep, false);
  if (plan.method.has_heap_multiples()) sweep.find_minimum_heaps();
  sweep.run(sweep.pending());

  const Comparison comparison(sweep);
  write_results(sweep, comparison);
  const std::string failures = failures_text(sweep, comparison);
  fmt::print("{}\n{}", tables(sweep, comparison), failures);
  if (plan.method.is_evaluation()) publish_evaluation(sweep, comparison, {});
  return failures.empty() ? 0 : 1;
}

int repeat(const ReproduceOptions& options, const fs::path& folder) {
  const Sweep earlier(options.names.front(), Sweep::Shared{});
  require_other_file(folder, earlier.folder());
  Plan plan = plan_to_repeat(earlier, folder / "files");
  Words& common = plan.method.common_arguments;
  common.insert(plan.method.is_simulated ? common.cend() : program_in(common), options.flags.begin(),
                options.flags.end());
  return run_and_print(folder / "sweep", plan, options,
                       [&](const Sweep& later, const Comparison& now) { return repetition_text(earlier, later, now); });
}

}  // namespace

int reproduce(const ReproduceOptions& options) {
  const Words shipped = shipped_names("experiments");
  const bool repeats = std::ranges::any_of(
      options.names, [&](const std::string& name) { return is_sweep(name) && std::ranges::count(shipped, name) == 0; });
  if (repeats && (options.names.size() > 1 || options.is_full || options.is_quick))
    throw Error("a sweep's folder is repeated by itself, and at its own scale");

  // A misspelt name should not wait for the experiments before it.
  const std::string scale = options.is_full ? "full" : options.is_quick ? "quick" : "default";
  std::vector<Experiment> experiments;
  for (const std::string& name : repeats ? Words{} : options.names)
    experiments.emplace_back(shipped_or_own("experiments", name), scale, options.flags);

  const fs::path folder = options.folder.empty() ? new_temporary_folder("reproduce") : fs::path(options.folder);
  fmt::print(stderr, "The runs are kept in {0}. With -o {0}, this command resumes them.\n", folder.string());
  int status = repeats ? repeat(options, folder) : 0;
  for (const Experiment& experiment : experiments)
    status |= run_and_print(
        folder / experiment.plan().method.programs.front().name, experiment.plan(), options,
        [&](const Sweep& sweep, const Comparison& comparison) { return experiment.tables(sweep, comparison); });
  return status;
}

}  // namespace lab
