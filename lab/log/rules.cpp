#include "lab/log/rules.h"

#include <fmt/core.h>

#include <utility>

#include "lab/run/run.h"
#include "support/files.h"

namespace lab {
namespace {

constexpr std::string_view kHotSpotRules[] = {"Timer", "Warmup", "Proactive", "Allocation Rate", "High Usage"};
/// Orders that the collector dropped are never taken.
constexpr std::size_t kMostOrders = 100;

std::string key_of(bool is_major, std::string_view cause) {
  return fmt::format("{} ({})", is_major ? "Major" : "Minor", clipped(cause));
}

double time_until_gc(std::string_view rule) {
  constexpr std::string_view kLabel = "TimeUntilGC: ";
  const std::size_t at = rule.find(kLabel);
  return at == rule.npos ? 0 : support::leading_number(rule.substr(at + kLabel.size())).value_or(0);
}

}  // namespace

void LoggedRules::read_rule(std::string_view rule) {
  if (rule.starts_with("Minor: ") || rule.starts_with("Major: ")) return read_hotspot_rule(rule);
  if (rule.find(": yes") == rule.npos) return;
  if (!rule.starts_with("Upgrade")) fired_.clear();
  if (fired_.size() < 2) fired_.push_back(clipped(rule));
}

void LoggedRules::read_order(std::string_view order) {
  if (by_collection_.size() == kMostOrders) by_collection_.clear();
  by_collection_[clipped(order.substr(0, order.rfind(" with ")))] = std::exchange(fired_, {});
}

/// HotSpot does not say which rule fired, and tries the minor's again to choose its workers. The cause names the rule.
void LoggedRules::read_hotspot_rule(std::string_view rule) {
  const bool is_major = rule.starts_with("Major");
  for (const std::string_view name : kHotSpotRules) {
    if (!rule.substr(rule.find(' ') + 1).starts_with(name)) continue;
    std::vector<std::string>& lines = by_collection_[key_of(is_major, name)];
    if (name != "Allocation Rate") {
      lines = {clipped(rule)};
    } else if (is_major) {
      // This one only turns a minor into a major.
      lines = {last_minor_, clipped(rule)};
    } else {
      // It is tried for the soft limit and for the hard one.
      if (lines.size() == 2) lines.erase(lines.begin());
      lines.push_back(clipped(rule));
    }
  }
  if (!is_major) last_minor_ = clipped(rule);
}

std::vector<std::string> LoggedRules::take(bool is_major, std::string_view cause) {
  auto found = by_collection_.extract(key_of(is_major, cause));
  if (!found) return {};
  std::vector<std::string>& lines = found.mapped();
  if (lines.size() == 2 && lines[1].starts_with("Minor: "))
    return {lines[time_until_gc(lines[1]) <= time_until_gc(lines[0])]};
  std::erase(lines, "");
  return std::move(lines);
}

}  // namespace lab
