#include "lab/commands/commands.h"
#include "lab/evaluate/design.h"
#include "lab/sweep/suite.h"

namespace lab {
namespace {

bool names_program(Words arguments) {
  take_vm(arguments);
  return program_in(arguments) != arguments.end();
}

void choose_baseline(SweepOptions& options) {
  constexpr const char* kAuto = "auto=minivm -XX:GCPolicy=auto";
  const Words& given = options.configurations;
  if (!options.baselines.empty() || given.size() > 1) return;
  if (given.empty() && options.variations.empty()) {
    options.configurations = {kAuto};
  } else if (given.empty() || split_named(given.front(), "--config").first != "auto") {
    options.baselines = {kAuto};
  }
}

void fill_in(SweepOptions& options) {
  const Design design = design_of(options.is_quick ? Purpose::first_look : Purpose::evaluation);
  choose_baseline(options);
  const bool has_own_programs = !options.programs.empty() || names_program(options.arguments);
  if (options.suite.empty() && (!has_own_programs || !options.chosen_programs.empty())) options.suite = kShippedSuite;
  if (options.suite == kShippedSuite && options.chosen_programs.empty()) options.chosen_programs = design.programs;
  if (options.heap_multiples.empty()) options.heap_multiples = design.multiples;
  std::ranges::sort(options.heap_multiples);
  if (options.runs == 0) options.runs = design.runs;
  if (!options.time_limit_s) options.time_limit_s = design.time_limit_s;
}

}  // namespace

int evaluate(SweepOptions options) {
  options.evaluates = true;
  const fs::path plan = fs::path(options.folder) / kPlanFile;
  if (says_what_to_run(options) || !fs::exists(plan)) {
    fill_in(options);
  } else if (!Plan::read(plan).method.is_evaluation()) {
    throw Error("{} holds a sweep that is no evaluation. Choose another folder", options.folder);
  }
  return sweep(options);
}

}  // namespace lab
