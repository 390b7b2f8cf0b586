/// What a sweep runs: every program under every configuration, several times.
#pragma once

#include <set>

#include "lab/common/json.h"
#include "lab/common/process.h"

namespace lab {

struct Configuration {
  std::string name;
  std::string vm;  ///< empty in the simulator
  Words arguments;
  double heap_multiple = 0;  ///< of the program's minimum heap, or 0

  friend bool operator==(const Configuration&, const Configuration&) = default;
};

struct Program {
  std::string name;
  Words arguments;

  friend bool operator==(const Program&, const Program&) = default;
};

/// One run. Its number stays the same when a sweep is given more runs.
struct Job {
  std::size_t number;
  std::size_t configuration;
  std::size_t program;
  int run;  ///< from 1
};

/// An evaluation takes its runs in a random order, records more of each, and ends with a verdict.
enum class Purpose { sweep, evaluation, first_look };

/// What must stay the same for runs to be comparable, and so for a sweep to be resumed.
struct Method {
  std::vector<Configuration> configurations;  ///< the first is the baseline
  std::vector<Program> programs;
  Words common_arguments;
  bool is_simulated = false;
  bool keeps_traces = false;
  std::vector<int> processors;
  std::map<std::string, std::string> patterns;  ///< by the metric's name
  std::string expected_output;
  Purpose purpose = Purpose::sweep;

  bool is_evaluation() const { return purpose != Purpose::sweep; }
  /// Such runs serve only to tighten the lower bound.
  bool never_collects(const Job& job) const {
    return is_evaluation() && configurations[job.configuration].heap_multiple == 0;
  }
  bool has_heap_multiples() const { return configurations.front().heap_multiple > 0; }
  /// Passes each part of an argument that may be a path through `change`.
  void change_paths(support::FunctionRef<std::string(const std::string&)> change);

  friend bool operator==(const Method&, const Method&) = default;
};

inline constexpr const char* kPlanFile = "sweep.json";
inline constexpr const char* kEvaluationPage = "evaluation.html";
inline constexpr const char* kVerdictFile = "verdict.md";
inline constexpr const char* kFiguresFolder = "figures";

/// SHA-256 by path.
using Hashes = std::map<std::string, std::string>;

struct Plan {
  static constexpr std::size_t kMostJobs = 100'000;

  Method method;
  int runs = 1;
  double time_limit_s = 0;
  fs::path working_directory;
  std::size_t most_output = SIZE_MAX;                   ///< bytes that a run may print. Not stored
  std::map<std::string, std::size_t> minimum_heaps_mb;  ///< by program
  Json record;                                          ///< versions and machine
  std::optional<Hashes> inputs;                         ///< none in a sweep of release 0.1.0
  std::set<std::string> outputs;                        ///< the files among the arguments that a run was seen to write
  Words users_files;                                    ///< the inputs that are not part of a VM

  /// By configuration and program, for those that never collect. It is 0 where memory does not allow that.
  std::map<std::string, std::map<std::string, std::size_t>> uncollected_heaps_mb;

  std::optional<std::size_t> uncollected_heap_mb(const Job& job) const;
  bool leaves_out(const Job& job) const { return uncollected_heap_mb(job) == std::size_t{0}; }
  std::size_t job_count() const { return method.configurations.size() * method.programs.size() * runs; }
  /// Every pair has its first run before any has its second, and each round starts one pair further on, so that
  /// neither a noisy minute nor a place in the order favours one. An evaluation shuffles the configurations instead.
  Job job(std::size_t number) const;
  /// `own_flags` come before all of the user's, and `heap_mb`, unless 0, after them.
  Words command(const Job& job, const Words& own_flags, std::size_t heap_mb) const;

  Json to_json() const;
  /// Without the hashes, of which there may be thousands.
  Json page_json() const;
  static Plan read(const fs::path& path);
};

/// Takes the VM, if there is one, from the front of `arguments`: `minivm`, `hotspot`, `java` or a program's path.
std::optional<std::string> take_vm(Words& arguments);
/// Where the VM's options end and the program starts.
Words::const_iterator program_in(const Words& arguments);
/// The JDK whose library minivm boots.
fs::path stock_jdk();
inline bool is_minivm(const std::string& vm) { return vm.ends_with("minivm"); }
/// The minivm beside this program.
std::string default_vm();
/// Each configuration with each value of `variation`, which is `FLAG=A,B`. One whose VM is a HotSpot that does not
/// know the flag is left as it is, unless all are.
std::vector<Configuration> vary(const std::vector<Configuration>& configurations, std::string_view variation);
/// Versions, processor, memory and date. Throws Error if a VM does not run.
Json describe_environment(const Method& method);
/// Renews the part of that which is about the VMs: their versions and commits.
void describe_vms(const Method& method, Json& record);

}  // namespace lab
