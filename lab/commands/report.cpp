#include "lab/commands/commands.h"
#include "lab/run/input.h"
#include "lab/run/output.h"

namespace lab {

int report(const ReportOptions& options) {
  std::vector<Run> runs;
  for (const std::string& file : options.files) {
    for (const std::string& output : {options.page, options.perfetto}) require_other_file(output, file);
    std::ranges::move(read_runs(file), std::back_inserter(runs));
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
  if (!options.perfetto.empty()) write_text(options.perfetto, chrome_trace(runs));
  if (!options.page.empty()) write_text(options.page, report_page(runs));
  return 0;
}

}  // namespace lab
