/// minivm-lab's command line. docs/lab.md is its manual.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <csignal>
#include <cstring>
#include <limits>

#include "gc/director/lua/watchdog.h"
#include "lab/commands/commands.h"
#include "lab/common/error.h"
#include "support/version.h"

namespace {

using lab::kStatusOfErrors;
using lab::Words;

constexpr int kMostRuns = 10'000;

/// One value each time that it is given, which may start with a dash.
CLI::Option* add_repeated(CLI::App& command, const char* name, Words& values, const char* shape, const char* help) {
  return command.add_option(name, values, help)->type_name(shape)->allow_extra_args(false);
}

/// CLI::Range alone lets `nan` through.
CLI::Validator number_within(double least, double most) {
  const auto refuse_nan = [](const std::string& text) {
    return std::isnan(std::strtod(text.c_str(), nullptr)) ? "expected a number" : "";
  };
  return CLI::Range(least, most) & CLI::Validator(refuse_nan, "");
}

class CommandLine {
public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("minivm-lab {}", support::vm_version()));
    app_.require_subcommand(0, 1);
    // One line, since a sweep quotes the last line of a run that has failed.
    app_.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
      return fmt::format("minivm-lab: {} (see --help)\n", error.what());
    });
    add_report();
    add_heap();
    add_watch();
    add_replay();
    add_simulate();
    add_sweep();
    add_evaluate();
    add_figure();
    add_reproduce();
    add_grade();
  }

  int run(Words words) {
    try {
      set_aside_vm_arguments(words);
      app_.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kStatusOfErrors;
    }
    if (!app_.get_subcommands().empty()) return status_;
    fmt::print(stderr, "{}", app_.help());
    return kStatusOfErrors;
  }

private:
  /// The VM's syntax is not the lab's: its flags start with -X, or follow `--`.
  void set_aside_vm_arguments(Words& words) {
    if (words.empty() || words[0] == "report" || words[0] == "heap" || words[0] == "grade" || words[0] == "figure")
      return;
    const auto dashes = std::find(words.begin(), words.end(), "--");
    const Words after(dashes + (dashes != words.end()), words.end());
    words.erase(dashes, words.end());
    if (!words.empty() && words[0] != "sweep" && words[0] != "evaluate") {
      const auto is_flag = [](const std::string& word) { return word.starts_with("-X"); };
      std::ranges::copy_if(words, std::back_inserter(vm_arguments_), is_flag);
      std::erase_if(words, is_flag);
    }
    vm_arguments_.insert(vm_arguments_.end(), after.begin(), after.end());
  }

  CLI::App& add_command(const char* name, const char* help, std::function<int()> action) {
    return *app_.add_subcommand(name, help)->callback([this, action] { status_ = action(); });
  }

  void add_report() {
    CLI::App& command = add_command("report", "Summarise or chart traces, GC logs and allocation profiles",
                                    [this] { return lab::report(report_); });
    command.add_option("files", report_.files, "Traces, or logs of minivm or HotSpot; several overlay")->required();
    command.add_option("-o,--output", report_.page, "Write one HTML page")->type_name("OUT.html");
    add_repeated(command, "--label", report_.labels, "TEXT", "What to call each file in turn, in tables and figures");
    command.add_option("--perfetto", report_.perfetto, "Write Chrome trace JSON")->type_name("OUT.json");
    command.add_option("--folded", report_.folded, "Write an allocation profile's stacks")->type_name("OUT.txt");
    command.add_flag("--json", report_.json, "Print the summary as JSON");
  }

  void add_heap() {
    CLI::App& command = add_command("heap", "Say what fills a heap dump, and what holds it",
                                    [this] { return lab::analyse_heap(heap_); });
    command.add_option("dumps", heap_.dumps, "HPROF of minivm or HotSpot; with a later one, what grew")
        ->required()
        ->expected(1, 2);
    command.add_option("-o,--output", heap_.page, "Write one HTML page")->type_name("OUT.html");
    command.add_flag("--json", heap_.json, "Print it all as JSON");
  }

  void add_watch() {
    CLI::App& command =
        add_command("watch", "Run a small program, and make a page that steps through its collections", [this] {
          watch_.arguments = vm_arguments_;
          return lab::watch(watch_);
        });
    command.add_option("-o,--output", watch_.page, "The page to write")->type_name("OUT.html")->required();
    command.footer("After --: minivm's arguments, such as -XX:Collector=semispace Main.java");
  }

  void add_replay() {
    CLI::App& command =
        add_command("replay", "Feed a trace's snapshots to a policy, and show the first decision that differs", [this] {
          replay_.flags = vm_arguments_;
          return lab::replay(replay_);
        });
    command.add_option("trace", replay_.trace, "Of -XX:GCTrace")->required();
    command.footer("-XX flags, such as -XX:GCPolicy=mine.lua, replace the recorded ones.");
  }

  void add_simulate() {
    CLI::App& command = add_command("simulate", "Run a policy on a model of the heap", [this] {
      simulate_.flags = vm_arguments_;
      return lab::simulate(simulate_);
    });
    // A sweep gives its general values first.
    command.option_defaults()->take_last();
    auto* workload = command.add_option("--workload", simulate_.workload,
                                        "steady, phases, spiky, old-churn, busy-neighbour or FILE.json");
    command.add_option("--trace", simulate_.trace, "Fit the workload to this trace")->excludes(workload);
    command.add_option("--beside", simulate_.neighbours, "More heaps on the same machine, by workload: spiky,phases")
        ->delimiter(',')
        ->take_all();
    command.add_option("--memory", simulate_.memory, "The limit of the control group that holds the heaps: 1g");
    command.add_option("--profile", simulate_.profile, "Take the lifetimes from this allocation profile");
    command.add_option("--duration", simulate_.duration, "Repeat the workload for 90, 90s, 15m or 1h");
    command.add_option("--cores", simulate_.cores, "Of the modelled machine")->check(CLI::Range(1, 4096));
    command.add_option("--rate", simulate_.rate, "Multiply the allocation rate by this")
        ->check(number_within(0.001, 1000));
    command.add_option("--seed", simulate_.seed, "Of the model's noise")
        ->capture_default_str()
        ->check(CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()));
    command.add_option("-o,--output", simulate_.output,
                       "The trace to write; simulated.jsonl unless --json or --report is given");
    command.add_option("--report", simulate_.page, "Write its page")->type_name("OUT.html");
    command.add_option("--save-workload", simulate_.saved_workload, "Write the workload, to edit or keep")
        ->type_name("OUT.json");
    command.add_flag("--json", simulate_.json, "Print the summary as JSON");
    command.footer("Policy and heap flags are minivm's: -XX:GCPolicy=mine.lua -Xmx160g");
  }

  void add_sweep() {
    CLI::App& command = add_command("sweep", "Run programs under several configurations, and compare them", [this] {
      sweep_.arguments = vm_arguments_;
      return lab::sweep(sweep_);
    });
    add_running_options(command, "3");
    command.get_option("--programs")->needs("--suite");
    command.add_flag("--min-heap", sweep_.finds_minimum_heap, "Find each program's minimum heap");
    command.add_flag("--simulate", sweep_.is_simulated,
                     "In the simulator: ARGS are simulate's, and each run has its own seed");
    command.add_option("--workloads", sweep_.workloads, "Simulate these as the suite: steady,spiky")->delimiter(',');
    command.add_option("--task", sweep_.slurm_task)->group("");
  }

  void add_evaluate() {
    CLI::App& command = add_command("evaluate", "Judge configurations on real programs, over heap sizes", [this] {
      sweep_.arguments = vm_arguments_;
      return lab::evaluate(sweep_);
    });
    command.add_flag("--quick", sweep_.is_quick, "A first look, in minutes");
    add_running_options(command, "10");
    command.add_option("--formats", sweep_.formats, "Of the figures (svg,pdf,png)")
        ->delimiter(',')
        ->check(CLI::IsMember({"svg", "pdf", "png"}));
  }

  void add_running_options(CLI::App& command, const char* default_runs) {
    command.add_option("-o,--output", sweep_.folder, "The sweep's folder; alone, resume the sweep in it")
        ->type_name("DIR")
        ->required();
    add_repeated(command, "--vary", sweep_.variations, "FLAG=A,B",
                 "GCPolicy=zgc,auto  Xmx=1g,2g  -Dname=a,b  GCPolicyArg=limit=8m,32m");
    add_repeated(command, "--config", sweep_.configurations, "NAME='[VM] ARGS'",
                 "A configuration; the first is the baseline");
    add_repeated(command, "--baseline", sweep_.baselines, "NAME='[VM] ARGS'",
                 "One that comes before those, and that --vary leaves alone");
    add_repeated(command, "--program", sweep_.programs, "NAME='ARGS'", "A program of the suite");
    command.add_option("--suite", sweep_.suite, "`real`, or a file with a NAME=ARGS line for each program");
    command.add_option("--programs", sweep_.chosen_programs, "Only these of the suite: A,B")->delimiter(',');
    command.add_option("--runs", sweep_.runs, fmt::format("Of each program and configuration ({})", default_runs))
        ->check(CLI::Range(1, kMostRuns));
    command.add_option("--time-limit", sweep_.time_limit_s, "Seconds after which a run has failed (600)")
        ->check(number_within(0.001, 1e9));
    command.add_option("--cpus", sweep_.processors, "Pin each run to these processors: 0,2-3");
    add_repeated(command, "--metric", sweep_.patterns, "NAME=REGEX",
                 "Take samples from the output, by the first group");
    command.add_option("--expect", sweep_.expected_output, "A run that does not print this has failed");
    command.add_option("--heap-multiples", sweep_.heap_multiples, "Size heaps as multiples of that: 1.5,2,4")
        ->delimiter(',')
        ->check(number_within(1, 1e4));
    command.add_flag("--traces", sweep_.keeps_traces, "Keep a trace of each minivm run");
    command.add_flag("--keep-data", sweep_.keeps_data,
                     "Also keep copies of the files that the programs' arguments name");
    command.add_flag("--retry-failed", sweep_.retries_failures, "When resuming, repeat the runs that failed");
    auto* redo = command.add_flag("--redo-changed", sweep_.redoes_changed, "Repeat the runs whose inputs have changed");
    command.add_flag("--report-only", sweep_.only_reports, "Run nothing and check no input: only write the results")
        ->excludes(redo);
    auto* slurm =
        command.add_flag("--slurm", sweep_.uses_slurm, "Submit the runs as a Slurm job array, and wait for it");
    add_repeated(command, "--sbatch", sweep_.sbatch_options, "OPTION", "For sbatch: --sbatch=--partition=short")
        ->needs(slurm);
    command.footer("After --: [VM] ARGS. The VM is minivm (the default), hotspot, java or a path.");
  }

  void add_figure() {
    CLI::App& command = add_command("figure", "Make a figure or a table of a sweep, for a paper",
                                    [this] { return lab::figure(figure_); });
    command.add_option("folder", figure_.folder, "The sweep's")->required();
    add_repeated(command, "-o,--output", figure_.outputs, "FILE",
                 "A figure as .svg, .pdf or .png; a table as .tex, .md or .csv")
        ->required();
    add_repeated(command, "--metric", figure_.metrics, "NAME", "A column of runs.csv; a table may have several")
        ->required();
    command.add_option("--against", figure_.parameter, "Lines along what --vary varied, or `heap`; otherwise bars")
        ->type_name("FLAG");
    add_repeated(command, "--program", figure_.programs, "NAME", "Show only this one");
    command.add_option("--title", figure_.title, "Instead of the metric's; may be empty");
    add_repeated(command, "--label", figure_.labels, "NAME:LABEL", "Rename a configuration, program, metric or flag");
  }

  void add_reproduce() {
    CLI::App& command =
        add_command("reproduce", "Rerun a published experiment or a sweep, and print its figures beside ours", [this] {
          reproduce_.flags = vm_arguments_;
          return lab::reproduce(reproduce_);
        });
    command
        .add_option("names", reproduce_.names,
                    "oppzgc, weak, g1-shrink, g1-expand, genshen, auto, frontier, FILE.json, or a sweep's folder")
        ->required();
    command.add_option("--runs", reproduce_.runs, "Of each configuration")->check(CLI::Range(1, kMostRuns));
    auto* full = command.add_flag("--full", reproduce_.is_full, "At the published scale, which takes hours");
    command.add_flag("--quick", reproduce_.is_quick, "Only see that it runs; the figures mean nothing")->excludes(full);
    command.add_option("-o,--output", reproduce_.folder, "Keep the runs here, and resume those that are")
        ->type_name("DIR");
    command.add_flag("--redo-changed", reproduce_.redoes_changed, "Repeat the kept runs whose inputs have changed");
    command.footer("Flags after -- go to every run.");
  }

  void add_grade() {
    CLI::App& command =
        add_command("grade", "Score policies or collectors on an exercise", [this] { return lab::grade(grade_); });
    command.add_option("exercise", grade_.exercise, "Its name or FILE.json; with none, list them");
    command.add_option("files", grade_.submissions, "Lua policies or C++ collectors; with none, show the task");
    command.add_option("--csv", grade_.csv, "Also write the scores here")->type_name("OUT.csv");
    command
        .add_option("--package", grade_.package, "Write the students' copy, without the solution and the hidden trials")
        ->type_name("DIR");
    command.footer("A collector is compiled and run as native code, with all of your rights.");
  }

  CLI::App app_{"Experiments on garbage collection.", "minivm-lab"};
  Words vm_arguments_;
  lab::ReportOptions report_;
  lab::HeapOptions heap_;
  lab::WatchOptions watch_;
  lab::ReplayOptions replay_;
  lab::SimulateOptions simulate_;
  lab::SweepOptions sweep_;
  lab::FigureOptions figure_;
  lab::ReproduceOptions reproduce_;
  lab::GradeOptions grade_;
  int status_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  // A write past `ulimit -f` then fails as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  gc::director::lua::Watchdog::exit_status = kStatusOfErrors;
  const int status = CommandLine().run(Words(argv + 1, argv + argc));
  if (std::fflush(stdout) != 0) throw lab::Error("standard output: {}", std::strerror(errno));
  if (std::ferror(stdout)) throw lab::Error("standard output: not all of it could be written");
  return status;
} catch (const std::exception& error) {
  // Unlike fmt, this does not throw if standard error is full too.
  std::fprintf(stderr, "minivm-lab: %s\n", error.what());
  return kStatusOfErrors;
}
