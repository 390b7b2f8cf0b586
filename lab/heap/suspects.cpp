#include "lab/heap/suspects.h"

#include <fmt/core.h>

#include <algorithm>

#include "lab/common/table.h"

namespace lab::heap {
namespace {

using InstancesByClass = std::map<std::string, Holder::Instances>;

InstancesByClass less_those_of(const Holder* earlier, InstancesByClass classes) {
  if (!earlier) return classes;
  for (const auto& [name, before] : earlier->classes) {
    classes[name].count -= before.count;
    classes[name].bytes -= before.bytes;
    classes[name].bytes_below -= before.bytes_below;
  }
  return classes;
}

/// The program's own objects or its strings, if they lead to half of the bytes. Otherwise whatever is largest.
std::string describe_contents(const InstancesByClass& classes, std::int64_t bytes) {
  const auto rank = [&](const InstancesByClass::value_type& entry) {
    const auto& [name, instances] = entry;
    const bool is_meaningful = name == "java.lang.String" || !(is_in_jdk(name) || name.ends_with("[]"));
    const bool is_chosen = is_meaningful && instances.count > 1 && 2 * instances.bytes_below >= bytes;
    return std::pair(is_chosen, is_chosen ? instances.bytes_below : instances.bytes);
  };
  const auto& [name, instances] = *std::ranges::max_element(classes, {}, rank);
  // One array may have been replaced by a longer one.
  if (instances.count < 1) return fmt::format("larger `{}`s", name);
  return fmt::format("{} `{}`{}", count_text(instances.count), name, instances.count == 1 ? "" : "s");
}

std::string sentence_about(const Holder& holder, const Holder* earlier, std::int64_t growth, bool compares) {
  std::string text = fmt::format("{} holds {}{}, in {}.", holder.subject, bytes_text(growth), compares ? " more" : "",
                                 describe_contents(less_those_of(earlier, holder.classes), growth));
  text[0] = char(std::toupper(text[0]));
  if (!holder.loader_keeper.empty()) text += fmt::format(" Its class loader is kept by {}.", holder.loader_keeper);
  if (!holder.thread_local_above.empty() && holder.thread_local_above != holder.loader_keeper)
    text += fmt::format(" It hangs from {}.", holder.thread_local_above);
  if (4 * holder.shared_bytes >= holder.bytes)
    text +=
        fmt::format(" Others reach {} of what it holds, above all {}.", bytes_text(holder.shared_bytes), holder.sharer);
  return text;
}

}  // namespace

std::vector<Suspect> find_suspects(const Analysis& analysis, const Analysis* earlier) {
  constexpr std::size_t kMostSuspects = 10;
  std::map<std::string_view, const Holder*> before;
  if (earlier)
    for (const Holder& holder : earlier->holders) before[holder.subject] = &holder;

  std::vector<Suspect> suspects;
  for (const Holder& holder : analysis.holders) {
    const Holder* same = before[holder.subject];
    const std::int64_t growth = holder.bytes - (same ? same->bytes : 0);
    if (growth > 0) suspects.push_back({&holder, growth, sentence_about(holder, same, growth, earlier)});
  }
  std::ranges::sort(suspects, {}, [](const Suspect& each) { return std::pair(-each.growth, each.holder); });
  while (suspects.size() > kMostSuspects ||
         (!suspects.empty() && suspects.back().growth < suspects.front().growth / 100))
    suspects.pop_back();
  return suspects;
}

std::string bytes_text(std::int64_t bytes) {
  if (std::abs(bytes) < 1 << 10) return fmt::format("{} bytes", bytes);
  return std::abs(bytes) < 1 << 20 ? figure_text(double(bytes) / 0x1p10) + " KB"
                                   : figure_text(double(bytes) / 0x1p20) + " MB";
}

std::string count_text(std::int64_t count) {
  if (count >= 1'000'000) return fmt::format("{:.1f} million", double(count) / 1e6);
  return count >= 1000 ? fmt::format("{},{:03}", count / 1000, count % 1000) : std::to_string(count);
}

}  // namespace lab::heap
