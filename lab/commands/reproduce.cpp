#include <cstring>

#include "lab/commands/commands.h"
#include "lab/sweep/experiment.h"

namespace lab {
namespace {

fs::path new_temporary_folder() {
  std::string path = fs::temp_directory_path() / "minivm-reproduce-XXXXXX";
  if (!mkdtemp(path.data())) throw Error("{}: {}", path, std::strerror(errno));
  return path;
}

}  // namespace

int reproduce(const ReproduceOptions& options) {
  // A misspelt name should not wait for the experiments before it.
  const std::string scale = options.is_full ? "full" : options.is_quick ? "quick" : "default";
  std::vector<Experiment> experiments;
  for (const std::string& name : options.names)
    experiments.emplace_back(shipped_or_own("experiments", name), scale, options.flags);

  const fs::path folder = options.folder.empty() ? new_temporary_folder() : fs::path(options.folder);
  fmt::print(stderr, "The runs are kept in {0}. With -o {0}, this command resumes them.\n", folder.string());
  int status = 0;
  for (const Experiment& experiment : experiments) {
    Plan plan = experiment.plan();
    if (options.runs > 0) plan.runs = options.runs;
    Sweep sweep(folder / plan.method.programs.front().name, plan);
    sweep.check_inputs(options.redoes_changed);
    sweep.run(sweep.pending());

    const Comparison comparison(sweep);
    write_results(sweep, comparison);
    const std::string failures = failures_text(sweep, comparison);
    fmt::print("{}\n{}", experiment.tables(sweep, comparison), failures);
    if (!failures.empty()) status = 1;
  }
  return status;
}

}  // namespace lab
