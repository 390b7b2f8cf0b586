#include "lab/sweep/slurm.h"

#include <set>
#include <thread>

#include "support/files.h"
#include "support/os_cpu.h"
#include "support/text.h"

namespace lab {
namespace {

/// Slurm's default MaxArraySize allows no more. A larger sweep gives each task several runs.
constexpr std::size_t kMostTasks = 1000;
/// A cluster's controller should not be asked often, but a short sweep should not wait long.
constexpr support::Seconds kFirstPoll{1};
constexpr support::Seconds kSlowestPoll{30};
constexpr int kMostFailedPolls = 5;
constexpr const char* kJobFile = "slurm/job";

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

/// `0-3,7`
std::string array_of(const std::vector<Job>& jobs) {
  std::set<std::size_t> tasks;
  for (const Job& job : jobs) tasks.insert(job.number % kMostTasks);
  std::string text;
  for (const std::size_t task : tasks) {
    const bool continues = tasks.contains(task - 1);
    if (!continues) text += fmt::format("{}{}", text.empty() ? "" : ",", task);
    if (continues && !tasks.contains(task + 1)) text += fmt::format("-{}", task);
  }
  return text;
}

std::string submit(const Sweep& sweep, const Words& sbatch_options) {
  const fs::path folder = fs::absolute(sweep.folder());
  fs::create_directories(folder / "slurm");
  write_text(folder / "slurm/task.sh", fmt::format("#!/bin/sh\nexec {} --task \"$SLURM_ARRAY_TASK_ID\"\n",
                                                   shell_text({own_executable(), "sweep", "-o", folder})));
  Words command{"sbatch",
                "--parsable",
                "--job-name=minivm-sweep",
                "--array=" + array_of(sweep.pending()),
                "--chdir=" + (folder / "slurm").string(),
                "--output=%A_%a.out"};
  // Runs that shared a node would measure each other.
  if (!sweep.plan().method.is_simulated) command.emplace_back("--exclusive");
  command.insert(command.end(), sbatch_options.begin(), sbatch_options.end());
  command.push_back(folder / "slurm/task.sh");

  const auto [exit, output] = capture({command});
  if (!exit.failure.empty()) throw Error("--slurm: {}", first_line(output));
  // Warnings are mixed in.
  for (const std::string_view line : support::split(output, '\n')) {
    const std::string_view number = line.substr(0, line.find(';'));
    if (!number.empty() && number.find_first_not_of("0123456789") == number.npos) return std::string(line);
  }
  throw Error("--slurm: sbatch named no job: {}", first_line(output));
}

/// `job` is `NUMBER` or `NUMBER;CLUSTER`, as sbatch gave it.
bool is_queued(const std::string& job) {
  const std::string number = job.substr(0, job.find(';'));
  Words command{"squeue", "--noheader", "--format=%i", "--jobs=" + number};
  if (number != job) command.push_back("--clusters=" + job.substr(number.size() + 1));
  const auto is_task = [&](std::string_view line) { return line.starts_with(number); };
  for (int attempt = 1;; ++attempt) {
    const auto [exit, output] = capture({command});
    // There may be warnings, and a heading with the cluster's name.
    if (exit.failure.empty()) return std::ranges::any_of(support::split(output, '\n'), is_task);
    if (output.find("Invalid job id") != output.npos) return false;
    if (attempt == kMostFailedPolls)
      throw Error("--slurm: {}. The same command gathers job {} later", first_line(output), job);
    std::this_thread::sleep_for(attempt * kFirstPoll);
  }
}

}  // namespace

std::optional<std::string> queued_job(const Sweep& sweep) {
  const std::string job = support::read_file(sweep.folder() / kJobFile).value_or("");
  return !job.empty() && is_queued(job) ? std::optional(job) : std::nullopt;
}

void run_on_slurm(const Sweep& sweep, const Words& sbatch_options) {
  const std::size_t all = sweep.pending().size();
  if (all == 0) return;
  const fs::path job_file = sweep.folder() / kJobFile;
  std::string job = queued_job(sweep).value_or("");
  if (job.empty()) write_text(job_file, job = submit(sweep, sbatch_options));
  fmt::print(stderr, "Slurm job {} has {} runs. If you interrupt this, the same command waits for it again.\n", job,
             all);

  const support::Seconds start = support::uptime();
  std::size_t shown = 0;
  while (is_queued(job)) {
    const support::Seconds elapsed = support::uptime() - start;
    if (const std::size_t done = all - sweep.pending().size(); done != std::exchange(shown, done))
      fmt::print(stderr, "[{}/{}, {}]\n", done, all, time_left(elapsed, done, all));
    std::this_thread::sleep_for(std::clamp(elapsed / 10, kFirstPoll, kSlowestPoll));
  }
  fs::remove(job_file);
  if (!sweep.pending().empty())
    fmt::print(stderr, "Some tasks ended early; their output is in {}\n", job_file.parent_path().string());
}

void run_slurm_task(const fs::path& folder, std::size_t task) {
  Sweep sweep(folder, Sweep::Shared{});
  std::vector<Job> jobs = sweep.pending();
  std::erase_if(jobs, [&](const Job& job) { return job.number % kMostTasks != task; });
  sweep.run(jobs);
}

}  // namespace lab
