#include "lab/grade/collector_trial.h"

#include "lab/sweep/minimum_heap.h"
#include "support/text.h"

namespace lab {
namespace {

constexpr support::Seconds kCompileTime{60};
/// Of a submission that prints for ever.
constexpr std::size_t kMostOutput = 16 << 20;

/// The compiler's first error or the VM's lesson says more than what follows it.
std::string first_complaint(std::string_view output, const std::string& otherwise) {
  for (const std::string_view line : support::split(output, '\n'))
    if (line.find(" error: ") != line.npos || (line.starts_with("minivm: ") && !line.starts_with("minivm: warning")))
      return last_message(line);
  return otherwise;
}

}  // namespace

CollectorTrials::CollectorTrials(const Exercise& exercise, const std::string& file) : exercise_(exercise), file_(file) {
  // The grade must not depend on the grader's settings, nor a class's libraries stay in their cache.
  for (const char* name : {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}) unsetenv(name);
  setenv("XDG_CACHE_HOME", folder_.path.c_str(), true);
}

void CollectorTrials::compile() {
  // Otherwise a file called `immix` would be graded as that collector.
  if (!file_.ends_with(".cpp")) throw Error("its name does not end in .cpp");
  if (!compiler_error_) {
    const auto [exit, output] =
        capture({.command = {default_vm(), "-XX:Collector=" + fs::absolute(file_).string(), "-version"},
                 .directory = folder_.path,
                 .time_limit = kCompileTime + support::Seconds(exercise_.time_limit_s),
                 .most_output = kMostOutput});
    compiler_error_ = exit.failure.empty() ? "" : first_complaint(output, exit.failure);
  }
  if (!compiler_error_->empty()) throw Error("{}", *compiler_error_);
}

Result CollectorTrials::run_in(const Trial& trial, Words command) {
  const Plan plan{.method = {.configurations = {{.vm = default_vm()}},
                             .programs = {{.arguments = std::move(command)}},
                             .expected_output = trial.expected_output},
                  .time_limit_s = exercise_.time_limit_s,
                  .working_directory = folder_.path,
                  .most_output = kMostOutput};
  return measure(plan, {}, folder_.path / "run", 0);
}

Metrics CollectorTrials::run(const Trial& trial) {
  compile();
  const std::string file = fs::absolute(file_);
  const Result result = run_in(trial, exercise_.vm_arguments(trial, file, trial.heap_mb, true));
  if (!result.failure.empty())
    throw Error("{}", first_complaint(read_text(folder_.path / "run/output.txt"), result.failure));

  Metrics metrics = result.metrics;
  metrics["correct"] = 1;
  // Near the minimum there are many collections, and checking each would take too long. The program checks itself.
  if (std::ranges::count(trial.goals, "min_heap_mb", &Goal::metric) != 0)
    metrics["min_heap_mb"] = static_cast<double>(minimum_heap_mb("it", {}, [&](std::size_t mb, double /*limit_s*/) {
      return mb == 0 ? result : run_in(trial, exercise_.vm_arguments(trial, file, mb, false));
    }));
  return metrics;
}

}  // namespace lab
