// How a sweep keeps results and inputs together.
#include <sys/stat.h>

#include <iomanip>
#include <sstream>

#include "lab/common/table.h"
#include "lab/sweep/sweep.h"

namespace lab {
namespace {

constexpr support::Seconds kLongestCompilation{120};

/// A sweep of release 0.1.0 has no hashes, but it has the time of its start.
Changes written_since_start(const Plan& plan, const Hashes& files) {
  std::tm start{};
  std::istringstream(plan.record.value("date", "")) >> std::get_time(&start, "%Y-%m-%dT%H:%M:%S");
  Changes changes;
  for (const auto& [name, hash] : files)
    if (struct stat status{};
        stat((plan.working_directory / name).c_str(), &status) == 0 && status.st_mtime > timegm(&start))
      changes[name] = "was written after the sweep began";
  return changes;
}

}  // namespace

Changes Sweep::changes_for(const Job& job, Hashes& now) {
  std::vector<Source> sources = sources_of(plan_, job);
  std::erase_if(sources, [&](const Source& source) {
    return source.kind == Source::Kind::data && plan_.outputs.contains(source.path);
  });
  const Hashes hashes = hasher_.of(sources, plan_.working_directory);
  now.insert(hashes.begin(), hashes.end());
  Changes changes = plan_.inputs ? changes_in(sources, *plan_.inputs, hashes) : written_since_start(plan_, hashes);
  if (const std::string& vm = plan_.method.configurations[job.configuration].vm; vms_of_other_version_.contains(vm))
    changes[vm] = "has another version";
  return changes;
}

Sweep::Stale Sweep::find_stale(Hashes& now) {
  std::vector<Job> ended;
  for (std::size_t number = 0; number < plan_.job_count(); ++number) {
    if (const std::optional<Result> found = result(plan_.job(number))) {
      ended.push_back(plan_.job(number));
      plan_.outputs.insert(found->outputs.begin(), found->outputs.end());
    }
  }

  const Method& method = plan_.method;
  std::map<std::pair<std::size_t, std::size_t>, Changes> by_pair;
  for (std::size_t program = 0; program < method.programs.size(); ++program)
    for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration)
      by_pair[{program, configuration}] = changes_for({0, configuration, program, 1}, now);

  Stale stale;
  // A repetition starts with the earlier sweep's minimum heaps, and no inputs yet.
  const bool is_new = plan_.inputs && plan_.inputs->empty();
  for (std::size_t program = 0; program < method.programs.size() && !is_new; ++program) {
    const Changes& of_baseline = by_pair[{program, 0}];
    if (of_baseline.empty() || !plan_.minimum_heaps_mb.contains(method.programs[program].name)) continue;
    stale.minimum_heaps.insert(method.programs[program].name);
    stale.changes.insert(of_baseline.begin(), of_baseline.end());
  }
  for (const Job& job : ended) {
    const Changes& changes = by_pair[{job.program, job.configuration}];
    stale.changes.insert(changes.begin(), changes.end());
    const bool has_stale_heap = method.configurations[job.configuration].heap_multiple > 0 &&
                                stale.minimum_heaps.contains(method.programs[job.program].name);
    if (!changes.empty() || has_stale_heap) stale.jobs.push_back(job);
  }
  return stale;
}

void Sweep::check_inputs(bool may_forget, bool will_run) {
  if (plan_.inputs && !fs::is_directory(plan_.working_directory))
    throw Error(
        "the sweep ran in {0}, which is gone. --report-only writes its results, and `minivm-lab reproduce {1}` repeats "
        "it",
        plan_.working_directory.string(), folder_.string());
  Hashes now;
  const Stale stale = find_stale(now);
  const bool is_untouched = !may_forget && !will_run && pending().empty();
  if (!plan_.inputs && is_untouched) {
    fmt::print(stderr,
               "minivm-lab: warning: {} has no hashes of its inputs, so its results may be of earlier ones{}{}\n",
               folder_.string(), stale.changes.empty() ? "" : ": ", lab::describe(stale.changes));
    return save();
  }
  if (!stale.changes.empty() && !may_forget)
    throw Error(
        "{}. {} of the {} runs in {} came from the earlier inputs{}. Add --redo-changed to redo just those, or choose "
        "another folder",
        lab::describe(stale.changes), stale.jobs.size(), plan_.job_count(), folder_.string(),
        stale.minimum_heaps.empty() ? "" : ", and so did a minimum heap");

  if (plan_.inputs != now || !vms_of_other_version_.empty()) describe_vms(plan_.method, plan_.record);
  vms_of_other_version_.clear();
  // The results go first, so that an interruption leaves none under hashes that are not theirs.
  for (const Job& job : stale.jobs) fs::remove_all(folder_of(job));
  for (const char* table : {"runs.csv", "medians.csv", "geomeans.csv", "report.html", kEvaluationPage, kVerdictFile})
    if (!stale.jobs.empty()) fs::remove(folder_ / table);
  if (!stale.jobs.empty()) remove_figures();
  for (const std::string& program : stale.minimum_heaps) {
    plan_.minimum_heaps_mb.erase(program);
    for (auto& [configuration, heaps] : plan_.uncollected_heaps_mb) heaps.erase(program);
  }
  if (!stale.changes.empty())
    fmt::print(stderr, "{}. Redoing {} runs.\n", lab::describe(stale.changes), stale.jobs.size());
  plan_.inputs = std::move(now);
  plan_.users_files = users_files(plan_, true);
  save();
}

/// Otherwise the first run would be charged the compiler's time and memory. If it fails, so will that run.
void Sweep::compile_collector(const Job& job) {
  const Words command = plan_.command(job, {}, 0);
  for (const Source& source : sources_of(plan_, job)) {
    if (plan_.method.is_simulated || source.kind != Source::Kind::collector) continue;
    const Words start{command.front(), "-XX:Collector=" + source.spelling, "-version"};
    if (compiled_.insert(start).second)
      capture({.command = start, .directory = plan_.working_directory, .time_limit = kLongestCompilation});
  }
}

Result Sweep::measure_with_inputs(const Job& job, const fs::path& folder, std::size_t heap_mb) {
  std::vector<Source> read;
  std::map<Source, Hashes> data;
  for (const Source& source : sources_of(plan_, job)) {
    if (source.kind != Source::Kind::data) {
      read.push_back(source);
    } else if (!plan_.outputs.contains(source.path)) {
      data[source] = hasher_.of({&source, 1}, plan_.working_directory);
    }
  }
  const auto require_same_inputs = [&] {
    const Changes changes =
        changes_in(read, plan_.inputs.value_or(Hashes{}), hasher_.of(read, plan_.working_directory));
    if (!changes.empty())
      throw Error(
          "{} while the sweep ran. Undo that and resume it, or add --redo-changed to redo the runs that it affects",
          lab::describe(changes));
  };

  require_same_inputs();
  compile_collector(job);
  Result result = measure(plan_, job, folder, heap_mb);
  require_same_inputs();
  for (const auto& [source, before] : data) {
    if (hasher_.of({&source, 1}, plan_.working_directory) == before) continue;
    fmt::print(stderr, "{} changed during a run, so it counts as an output, and not as an input.\n",
               printable(source.path));
    plan_.outputs.insert(source.path);
    result.outputs.push_back(source.path);
  }
  return result;
}

}  // namespace lab
