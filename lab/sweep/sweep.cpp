#include "lab/sweep/sweep.h"

#include <regex>
#include <set>

#include "lab/common/table.h"
#include "support/os_cpu.h"

namespace lab {
namespace {

constexpr const char* kResultFile = "result.json";

void require_distinct_names(const auto& list, std::string_view what) {
  std::set<std::string> names;
  for (const auto& item : list)
    if (!names.insert(item.name).second) throw Error("two {} are called '{}'", what, item.name);
}

/// -Xlog has no way to escape these in the name of a file.
void require_plain_path(const fs::path& folder) {
  const std::string path = fs::absolute(folder);
  for (const std::string_view special : {"%p", "%t", "%hn", "\""})
    if (path.find(special) != path.npos) throw Error("{}: the path of a sweep's folder cannot hold {}", path, special);
}

/// JSON holds nothing else, and a plan that was stored inexactly would resume as another one.
void require_utf8(const Plan& plan) try { plan.to_json().dump(); } catch (const Json::type_error&) {
  throw Error("a sweep's names, arguments and working directory must be UTF-8");
}

void require_valid(const Plan& plan, const fs::path& folder) {
  if (plan.job_count() > Plan::kMostJobs) throw Error("a sweep may have {} runs", Plan::kMostJobs);
  require_distinct_names(plan.method.configurations, "configurations");
  require_distinct_names(plan.method.programs, "programs");
  require_utf8(plan);
  if (!plan.method.is_simulated || plan.method.keeps_traces) require_plain_path(folder);
}

bool holds_other_files(const fs::path& folder) {
  return fs::exists(folder) && std::ranges::any_of(fs::directory_iterator(folder), [](const fs::path& path) {
           return path.filename() != FolderLock::kFileName && !path.filename().string().starts_with(kPlanFile);
         });
}

}  // namespace

Sweep::Sweep(const fs::path& folder, std::optional<Plan> wanted) : folder_(folder) {
  if (wanted) {
    if (wanted->working_directory.empty()) wanted->working_directory = fs::current_path();
    require_valid(*wanted, folder);
    wanted->record = describe_environment(wanted->method);
    wanted->inputs.emplace();
  }
  if (!fs::exists(folder / kPlanFile)) {
    if (!wanted) throw Error("{} holds no sweep to resume. To start one, say what to run after --", folder.string());
    if (holds_other_files(folder))
      throw Error("{} is not empty, and holds no sweep. Choose another folder", folder.string());
  }
  fs::create_directories(folder);
  lock_.emplace(folder);
  const bool is_new = wanted && !fs::exists(folder / kPlanFile);
  plan_ = is_new ? *wanted : Plan::read(folder / kPlanFile);
  if (wanted && !is_new) resume_as(std::move(*wanted));
}

Sweep::Sweep(const fs::path& folder, Shared) : folder_(folder), plan_(Plan::read(folder / kPlanFile)) {}

void Sweep::resume_as(Plan wanted) {
  if (plan_.method != wanted.method)
    throw Error("{} holds a sweep with other arguments or VMs. Choose another folder", folder_.string());
  for (const auto& [vm, version] : wanted.record["vms"].items())
    if (plan_.record.value("vms", Json::object()).value(vm, "") != version.get<std::string>())
      vms_of_other_version_.insert(vm);
  plan_.runs = std::max(plan_.runs, wanted.runs);
  plan_.time_limit_s = wanted.time_limit_s;
  // The command's paths start from here, and the hashes show whether they lead to the same files.
  if (plan_.inputs) plan_.working_directory = wanted.working_directory;
}

void Sweep::save() const { write_text(folder_ / kPlanFile, json_text(plan_.to_json(), 1) + '\n'); }

std::string Sweep::describe(const Job& job) const {
  const Method& method = plan_.method;
  const std::string program = method.programs.size() > 1 ? method.programs[job.program].name + ", " : "";
  return printable(fmt::format("{}{}, run {}", program, method.configurations[job.configuration].name, job.run));
}

bool Sweep::has_result(const Job& job) const { return fs::exists(folder_of(job) / kResultFile); }

std::optional<Result> Sweep::result(const Job& job) const {
  return has_result(job) ? std::optional(Result::read(folder_of(job) / kResultFile)) : std::nullopt;
}

std::vector<Job> Sweep::pending() const {
  std::vector<Job> jobs;
  for (std::size_t number = 0; number < plan_.job_count(); ++number)
    if (const Job job = plan_.job(number); !has_result(job) && !plan_.leaves_out(job)) jobs.push_back(job);
  return jobs;
}

void Sweep::extend_to(int runs) {
  if (runs <= plan_.runs) return;
  plan_.runs = runs;
  if (plan_.job_count() > Plan::kMostJobs) throw Error("a sweep may have {} runs", Plan::kMostJobs);
}

void Sweep::forget_failures() const {
  for (std::size_t number = 0; number < plan_.job_count(); ++number) {
    const Job job = plan_.job(number);
    if (const auto ended = result(job); ended && !ended->failure.empty()) fs::remove(folder_of(job) / kResultFile);
  }
}

void Sweep::remove_figures() const {
  const fs::path figures = folder_ / kFiguresFolder;
  if (!plan_.method.is_evaluation() || !fs::is_directory(figures)) return;
  const std::regex own_name(
      "(ratios|nominal|overhead-(time|cpu)|(time|cpu)-heap|cpu-resident|latency-(simple|metered|smoothed)|"
      "[bm]mu-(pauses|delays))(-by-program)?[.](svg|pdf|png|tex|md|csv)");
  for (const fs::directory_entry& entry : fs::directory_iterator(figures))
    if (std::regex_match(entry.path().filename().string(), own_name)) fs::remove(entry.path());
}

void Sweep::run(const std::vector<Job>& jobs) {
  const support::Seconds start = support::uptime();
  std::size_t done = 0;
  for (const Job& job : jobs) {
    const Result ended = measure_with_inputs(job, folder_of(job), heap_mb(job));
    write_text(folder_of(job) / kResultFile, json_text(ended.to_json(), 1) + '\n');
    ++done;
    fmt::print(stderr, "[{}/{}, {}] {}: {}\n", done, jobs.size(),
               time_left(support::uptime() - start, done, jobs.size()), describe(job),
               ended.failure.empty() ? figure_text(ended.metrics.at("wall_s")) + " s" : "FAILED: " + ended.failure);
  }
}

std::string time_left(support::Seconds elapsed, std::size_t done, std::size_t all) {
  if (done == 0 || done == all) return done == 0 ? "waiting" : "done";
  const double left = elapsed.count() * static_cast<double>(all - done) / static_cast<double>(done);
  return left < 100 ? fmt::format("about {:.0f} s left", left) : fmt::format("about {:.0f} min left", left / 60);
}

}  // namespace lab
