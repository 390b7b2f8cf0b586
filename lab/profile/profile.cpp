#include "lab/profile/profile.h"

#include <map>

#include "lab/common/json.h"

namespace lab {
namespace {

constexpr Format kProfileFormat{"minivm-allocation-profile", 1};
constexpr std::size_t kMostCalls = 1000;
constexpr double kMostBytes = 0x1p63;

ProfiledSite read_site(const JsonPart& json, const std::vector<std::string>& names) {
  const auto name = [&](const JsonPart& number) { return names[number.whole(0, double(names.size()) - 1)]; };
  ProfiledSite site{.class_name = name(json["class"]),
                    .samples = json["samples"].whole(1, 0x1p40),
                    .bytes = json["bytes"].number(1, kMostBytes)};
  if (json["stack"].elements().size() > kMostCalls) json["stack"].refuse("may have up to 1,000 calls");
  for (const JsonPart& call : json["stack"].elements()) site.stack.push_back(name(call));
  std::ranges::reverse(site.stack);
  if (json.has("promoted_bytes")) site.promoted_bytes = json["promoted_bytes"].number(0, site.bytes);
  for (const JsonPart& life : json["lives"].elements()) {
    const std::vector<JsonPart> parts = life.elements();
    if (parts.size() != 4) life.refuse("must have four elements");
    site.lives.push_back({parts[0].number(0, kMostBytes), parts[1].number(0, kMostBytes), parts[2].truth(),
                          parts[3].number(1, kMostBytes)});
  }
  return site;
}

}  // namespace

std::vector<ProfiledSite> read_profile(const fs::path& path) {
  std::vector<ProfiledSite> sites;
  kProfileFormat.read(path, [&](const JsonPart& json) {
    const std::vector<std::string> names = json["names"].texts();
    for (const JsonPart& site : json["sites"].elements()) sites.push_back(read_site(site, names));
    if (sites.empty()) throw Error("it has no samples. Run for longer, or lower -XX:AllocationProfileInterval");
  });
  return sites;
}

std::vector<ProfiledSite> by_innermost_call(const std::vector<ProfiledSite>& sites) {
  std::map<std::pair<std::string, std::string>, ProfiledSite> merged;
  for (const ProfiledSite& site : sites) {
    const std::string call = site.stack.empty() ? "(the VM)" : site.stack.back();
    ProfiledSite& sum =
        merged.try_emplace({call, site.class_name}, ProfiledSite{site.class_name, {call}}).first->second;
    sum.samples += site.samples;
    sum.bytes += site.bytes;
    if (site.promoted_bytes) sum.promoted_bytes = sum.promoted_bytes.value_or(0) + *site.promoted_bytes;
    sum.lives.insert(sum.lives.end(), site.lives.begin(), site.lives.end());
  }
  std::vector<ProfiledSite> sorted;
  for (auto& [key, site] : merged) sorted.push_back(std::move(site));
  std::ranges::sort(sorted, std::greater(), &ProfiledSite::bytes);
  return sorted;
}

std::vector<SurvivalStep> survival_curve(std::vector<Life> lives, double Life::* age) {
  std::ranges::sort(lives, {}, age);
  double at_risk = 0;
  for (const Life& life : lives) at_risk += life.bytes;
  std::vector<SurvivalStep> steps{{0, 1}};
  for (auto life = lives.begin(); life != lives.end();) {
    const double now = (*life).*age;
    double dying = 0, leaving = 0;
    for (; life != lives.end() && (*life).*age == now; ++life) {
      leaving += life->bytes;
      if (life->has_died) dying += life->bytes;
    }
    if (dying > 0 || life == lives.end())
      steps.push_back({now, steps.back().share * (1 - dying / std::max(at_risk, leaving))});
    at_risk -= leaving;
  }
  return steps;
}

}  // namespace lab
