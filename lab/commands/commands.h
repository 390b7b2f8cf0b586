/// The commands, apart from their command lines. Each returns the exit status, or throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lab {

using Words = std::vector<std::string>;

/// 1 is an answer: a replay differs, or a run failed.
inline constexpr int kStatusOfErrors = 2;

struct ReportOptions {
  Words files;
  Words labels;
  std::string page;
  std::string perfetto;
  std::string folded;
  bool json = false;
};
int report(const ReportOptions& options);

struct HeapOptions {
  Words dumps;
  std::string page;
  bool json = false;
};
int analyse_heap(const HeapOptions& options);

struct WatchOptions {
  std::string page;
  Words arguments;
};
int watch(const WatchOptions& options);

struct ReplayOptions {
  std::string trace;
  Words flags;
};
int replay(const ReplayOptions& options);

struct SimulateOptions {
  std::string workload;
  std::string profile;
  std::string trace;
  Words neighbours;
  std::string memory;
  Words flags;
  std::string duration;
  int cores = 0;
  double rate = 1;
  std::uint64_t seed = 1;
  std::string output;
  std::string page;
  std::string saved_workload;
  bool json = false;
};
int simulate(const SimulateOptions& options);

struct SweepOptions {
  std::string folder;
  Words arguments;
  Words variations;
  Words configurations;
  Words baselines;
  Words programs;
  std::string suite;
  Words chosen_programs;
  Words workloads;
  int runs = 0;
  std::optional<double> time_limit_s;
  std::string processors;
  Words patterns;
  std::string expected_output;
  std::vector<double> heap_multiples;
  bool finds_minimum_heap = false;
  bool is_simulated = false;
  bool keeps_traces = false;
  bool keeps_data = false;
  bool retries_failures = false;
  bool redoes_changed = false;
  bool only_reports = false;
  bool uses_slurm = false;
  Words sbatch_options;
  int slurm_task = -1;
  bool evaluates = false;
  bool is_quick = false;
  Words formats;
};
/// Otherwise they only resume a sweep.
bool says_what_to_run(const SweepOptions& options);
int sweep(const SweepOptions& options);
int evaluate(SweepOptions options);

struct FigureOptions {
  std::string folder;
  Words outputs;
  Words metrics;
  std::string parameter;
  Words programs;
  std::optional<std::string> title;
  Words labels;
};
int figure(const FigureOptions& options);

struct ReproduceOptions {
  Words names;
  Words flags;
  std::string folder;
  int runs = 0;
  bool is_quick = false;
  bool is_full = false;
  bool redoes_changed = false;
};
int reproduce(const ReproduceOptions& options);

struct GradeOptions {
  std::string exercise;
  Words submissions;
  std::string csv;
  std::string package;
};
int grade(const GradeOptions& options);

}  // namespace lab
