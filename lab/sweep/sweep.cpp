#include "lab/sweep/sweep.h"

#include <set>

#include "lab/common/table.h"
#include "support/os_cpu.h"

namespace lab {
namespace {

constexpr const char* kPlanFile = "sweep.json";
constexpr const char* kResultFile = "result.json";

// Heaps are whole pages, and minivm's smallest has four.
constexpr std::size_t kHeapStepMb = 2;
constexpr std::size_t kSmallestHeapMb = 8;
constexpr std::size_t kLargestHeapMb = 4 << 20;
/// The search for a minimum heap ends within this fraction of it.
constexpr std::size_t kHeapPrecision = 50;

void require_distinct_names(const auto& list, std::string_view what) {
  std::set<std::string> names;
  for (const auto& item : list)
    if (!names.insert(item.name).second) throw Error("two {} are called '{}'", what, item.name);
}

/// -Xlog has no way to escape these in the name of a file.
void require_plain_path(const fs::path& folder) {
  const std::string path = fs::absolute(folder);
  for (const std::string_view special : {"%p", "%t", "\""})
    if (path.find(special) != path.npos) throw Error("{}: the path of a sweep's folder cannot hold {}", path, special);
}

/// JSON holds nothing else, and a plan that was stored inexactly would resume as another one.
void require_utf8(const Plan& plan) try { plan.to_json().dump(); } catch (const Json::type_error&) {
  throw Error("a sweep's names, arguments and working directory must be UTF-8");
}

}  // namespace

Sweep::Sweep(const fs::path& folder, Plan plan) : folder_(folder), plan_(std::move(plan)) {
  if (plan_.job_count() > Plan::kMostJobs) throw Error("a sweep may have {} runs", Plan::kMostJobs);
  require_distinct_names(plan_.method.configurations, "configurations");
  require_distinct_names(plan_.method.programs, "programs");
  plan_.working_directory = fs::current_path();
  require_utf8(plan_);
  if (!plan_.method.is_simulated || plan_.method.keeps_traces) require_plain_path(folder);
  plan_.record = describe_environment(plan_.method);

  if (fs::exists(folder / kPlanFile)) {
    Plan earlier = Plan::read(folder / kPlanFile);
    if (earlier.method != plan_.method || earlier.record["vms"] != plan_.record["vms"])
      throw Error("{} holds a sweep with other arguments or VMs. Choose another folder", folder.string());
    earlier.runs = std::max(earlier.runs, plan_.runs);
    earlier.time_limit_s = plan_.time_limit_s;
    plan_ = std::move(earlier);
  } else if (fs::exists(folder) && !fs::is_empty(folder)) {
    throw Error("{} is not empty, and holds no sweep. Choose another folder", folder.string());
  }
  fs::create_directories(folder);
  save();
}

Sweep::Sweep(const fs::path& folder) : folder_(folder) {
  if (!fs::exists(folder / kPlanFile))
    throw Error("{} holds no sweep to resume. To start one, say what to run after --", folder.string());
  plan_ = Plan::read(folder / kPlanFile);
}

void Sweep::save() const { write_text(folder_ / kPlanFile, json_text(plan_.to_json(), 1) + '\n'); }

std::string Sweep::describe(const Job& job) const {
  const Method& method = plan_.method;
  const std::string program = method.programs.size() > 1 ? method.programs[job.program].name + ", " : "";
  return printable(fmt::format("{}{}, run {}", program, method.configurations[job.configuration].name, job.run));
}

std::optional<Result> Sweep::result(const Job& job) const {
  const fs::path path = folder_of(job) / kResultFile;
  return fs::exists(path) ? std::optional(Result::read(path)) : std::nullopt;
}

std::vector<Job> Sweep::pending() const {
  std::vector<Job> jobs;
  for (std::size_t number = 0; number < plan_.job_count(); ++number)
    if (const Job job = plan_.job(number); !fs::exists(folder_of(job) / kResultFile)) jobs.push_back(job);
  return jobs;
}

void Sweep::extend_to(int runs) {
  if (runs <= plan_.runs) return;
  plan_.runs = runs;
  if (plan_.job_count() > Plan::kMostJobs) throw Error("a sweep may have {} runs", Plan::kMostJobs);
  save();
}

void Sweep::set_time_limit(double seconds) {
  plan_.time_limit_s = seconds;
  save();
}

void Sweep::forget_failures() const {
  for (std::size_t number = 0; number < plan_.job_count(); ++number) {
    const Job job = plan_.job(number);
    if (const auto ended = result(job); ended && !ended->failure.empty()) fs::remove(folder_of(job) / kResultFile);
  }
}

void Sweep::find_minimum_heaps() {
  for (std::size_t program = 0; program < plan_.method.programs.size(); ++program) {
    const std::string& name = plan_.method.programs[program].name;
    if (plan_.minimum_heaps_mb.contains(name)) continue;
    const std::size_t found = minimum_heap_mb(program);
    plan_.minimum_heaps_mb[name] = found;
    save();
  }
}

std::size_t Sweep::minimum_heap_mb(std::size_t program) const {
  const std::string name = printable(plan_.method.programs[program].name);
  const auto failure_in = [&](std::size_t mb) {
    return measure(plan_, {.program = program, .run = 1}, folder_ / "heap-search", mb).failure;
  };
  const auto fits = [&](std::size_t mb) {
    const bool succeeds = failure_in(mb).empty();
    fmt::print(stderr, "{} {} in {} MB\n", name, succeeds ? "runs" : "fails", mb);
    return succeeds;
  };
  if (const std::string failure = failure_in(0); !failure.empty())
    throw Error("{} fails even before its heap is made smaller: {}", name, failure);

  std::size_t enough = kSmallestHeapMb;
  for (; !fits(enough); enough *= 2)
    if (enough >= kLargestHeapMb) throw Error("{} fails with every -Xmx", name);
  std::size_t too_little = enough > kSmallestHeapMb ? enough / 2 : enough;
  while (enough - too_little > std::max(kHeapStepMb, enough / kHeapPrecision)) {
    const std::size_t middle = (enough + too_little) / 2;
    (fits(middle) ? enough : too_little) = middle;
  }
  return enough;
}

std::size_t Sweep::heap_mb(const Job& job) const {
  const double multiple = plan_.method.configurations[job.configuration].heap_multiple;
  if (multiple == 0) return 0;
  const auto least = static_cast<double>(plan_.minimum_heaps_mb.at(plan_.method.programs[job.program].name));
  return static_cast<std::size_t>(std::ceil(least * multiple / kHeapStepMb)) * kHeapStepMb;
}

void Sweep::run(const std::vector<Job>& jobs) const {
  const support::Seconds start = support::uptime();
  std::size_t done = 0;
  for (const Job& job : jobs) {
    const Result ended = measure(plan_, job, folder_of(job), heap_mb(job));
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
