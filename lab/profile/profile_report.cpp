#include "lab/profile/profile_report.h"

#include <map>

#include "lab/common/page.h"
#include "lab/common/table.h"
#include "lab/profile/profile.h"

namespace lab {
namespace {

constexpr std::pair<const char*, double Life::*> kBounds[] = {{"least", &Life::least_age}, {"most", &Life::most_age}};

Json site_json(const ProfiledSite& site) {
  Json json{{"site", site.stack.back()}, {"class", site.class_name}, {"samples", site.samples}, {"bytes", site.bytes}};
  if (site.promoted_bytes) json["promoted_bytes"] = *site.promoted_bytes;
  for (const auto& [bound, age] : kBounds) {
    const std::vector<SurvivalStep> curve = survival_curve(site.lives, age);
    for (const SurvivalStep step : curve) json["survival"][bound].push_back({step.age, to_millionths(step.share)});
    const auto median = std::ranges::find_if(curve, [](SurvivalStep step) { return step.share <= 0.5; });
    // Where most have not died, only a lower bound is known.
    if (median != curve.end() || age == &Life::least_age)
      json["median_lifetime_bytes"][bound] = (median != curve.end() ? *median : curve.back()).age;
  }
  return json;
}

std::string sites_text(const Json& summary) {
  constexpr std::size_t kRows = 20;
  const auto in_mb = [](const Json& parent, const char* key) { return parent.value(key, double(NAN)) / 0x1p20; };
  Table table({"Site", "Class", "MB", "%", "Samples", "Promoted %", "Median life in MB, from", "to"});
  for (std::size_t i = 0; i < std::min(summary["sites"].size(), kRows); ++i) {
    const Json& site = summary["sites"][i];
    const double mb = in_mb(site, "bytes");
    table.add({site["site"].get<std::string>(), site["class"].get<std::string>(), mb,
               100 * mb / in_mb(summary, "bytes"), site["samples"].get<double>(),
               100 * in_mb(site, "promoted_bytes") / mb, in_mb(site["median_lifetime_bytes"], "least"),
               in_mb(site["median_lifetime_bytes"], "most")});
  }
  return fmt::format("{}: {} MB allocated, at {} sites\n\n{}", printable(summary["file"]),
                     figure_text(in_mb(summary, "bytes")), summary["sites"].size(), table.markdown());
}

/// The format of Brendan Gregg's flame graphs: a line of calls with semicolons between, and a count.
std::string folded_stacks(const std::vector<ProfiledSite>& sites) {
  const auto frame = [](std::string name) {
    std::ranges::replace(name, ';', ':');
    return printable(name);
  };
  std::map<std::string, double> lines;
  for (const ProfiledSite& site : sites) {
    std::string line;
    for (const std::string& call : site.stack) line += frame(call) + ';';
    lines[line + frame(site.class_name)] += site.bytes;
  }
  std::string text;
  for (const auto& [line, bytes] : lines) text += fmt::format("{} {:.0f}\n", line, bytes);
  return text;
}

/// Adds the boxes at this depth and beyond, each as [depth, start, bytes, name], but for those too narrow to see.
void add_boxes(Json& boxes, const std::vector<const ProfiledSite*>& sites, std::size_t depth, double start,
               double least) {
  std::map<std::string_view, std::pair<double, std::vector<const ProfiledSite*>>> by_name;
  for (const ProfiledSite* site : sites) {
    if (depth > site->stack.size()) continue;
    auto& [bytes, members] = by_name[depth < site->stack.size() ? site->stack[depth] : site->class_name];
    bytes += site->bytes;
    members.push_back(site);
  }
  for (const auto& [name, group] : by_name) {
    if (group.first >= least) {
      boxes.push_back({depth, start, group.first, name});
      add_boxes(boxes, group.second, depth + 1, start, least);
    }
    start += group.first;
  }
}

std::string profile_page(Json summary, const std::vector<ProfiledSite>& sites) {
  constexpr std::size_t kMostSites = 100;
  constexpr double kNarrowestShare = 0.002;
  while (summary["sites"].size() > kMostSites) summary["sites"].erase(summary["sites"].size() - 1);
  std::vector<const ProfiledSite*> all;
  for (const ProfiledSite& site : sites) all.push_back(&site);
  const double least = kNarrowestShare * summary["bytes"].get<double>();
  add_boxes(summary["boxes"] = Json::array(), all, 0, 0, least);
  return make_page("profile.js", summary);
}

}  // namespace

bool is_allocation_profile(const std::string& path) {
  constexpr std::size_t kHeadSize = 100;
  const std::string head = fs::is_regular_file(path) ? support::read_file(path, kHeadSize).value_or("") : "";
  return head.find("\"minivm-allocation-profile\"") < kHeadSize;
}

int report_profile(const ReportOptions& options) {
  if (options.files.size() > 1 || !options.perfetto.empty() || !options.labels.empty())
    throw Error("an allocation profile is reported alone, and without --perfetto or --label");
  const std::string& file = options.files.front();
  for (const std::string& output : {options.page, options.folded}) require_other_file(output, file);
  const std::vector<ProfiledSite> sites = read_profile(file);

  double bytes = 0;
  for (const ProfiledSite& site : sites) bytes += site.bytes;
  Json summary{{"file", file}, {"bytes", bytes}};
  for (const ProfiledSite& site : by_innermost_call(sites)) summary["sites"].push_back(site_json(site));
  if (options.json) {
    fmt::print("{}\n", json_text(summary));
  } else if (options.page.empty() && options.folded.empty()) {
    fmt::print("{}", sites_text(summary));
  }
  if (!options.folded.empty()) write_text(options.folded, folded_stacks(sites));
  if (!options.page.empty()) write_text(options.page, profile_page(std::move(summary), sites));
  return 0;
}

}  // namespace lab
