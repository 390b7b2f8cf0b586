#include <set>

#include "lab/commands/commands.h"
#include "lab/profile/profile_report.h"
#include "lab/run/input.h"
#include "lab/run/output.h"

namespace lab {
namespace {

/// What tells each run from the others: its file's name without the ending, or its folder, or else all of its path.
Words short_names(const std::vector<Run>& runs) {
  const auto named_by = [&](auto part_of) {
    Words names;
    for (const Run& run : runs) names.push_back(part_of(run.file).string() + run.name.substr(run.file.native().size()));
    return names;
  };
  for (const Words& names : {named_by([](const fs::path& file) { return file.stem(); }),
                             named_by([](const fs::path& file) { return file.filename(); }),
                             named_by([](const fs::path& file) { return file.parent_path().filename(); })})
    if (std::set(names.begin(), names.end()).size() == names.size() && std::ranges::count(names, "") == 0) return names;
  return named_by(std::identity());
}

}  // namespace

int report(const ReportOptions& options) {
  if (std::ranges::any_of(options.files, is_allocation_profile)) return report_profile(options);
  if (!options.folded.empty()) throw Error("--folded needs the file of -XX:AllocationProfile");
  std::vector<Run> runs;
  if (!options.labels.empty() && options.labels.size() != options.files.size())
    throw Error("give one --label for each of the {} files", options.files.size());
  for (std::size_t i = 0; i < options.files.size(); ++i) {
    const std::string& file = options.files[i];
    for (const std::string& output : {options.page, options.perfetto}) require_other_file(output, file);
    for (Run& run : read_runs(file)) {
      if (!options.labels.empty()) run.label = options.labels[i] + run.name.substr(file.size());
      runs.push_back(std::move(run));
    }
  }
  for (const Run& run : runs)
    if (run.is_cut_short) fmt::print(stderr, "minivm-lab: warning: {} is not the record of a whole run\n", run.name);

  if (options.json) {
    Json summaries = Json::array();
    for (const Run& run : runs) summaries.push_back(summary_json(run));
    fmt::print("{}\n", json_text(runs.size() == 1 ? summaries[0] : summaries));
  } else if (options.page.empty() && options.perfetto.empty()) {
    fmt::print("{}", summary_text(runs));
  }
  const Words names = short_names(runs);
  for (std::size_t i = 0; i < runs.size() && options.labels.empty(); ++i) runs[i].label = names[i];
  if (!options.perfetto.empty()) write_text(options.perfetto, chrome_trace(runs));
  if (!options.page.empty()) write_text(options.page, report_page(runs));
  return 0;
}

}  // namespace lab
