#include "lab/commands/commands.h"
#include "lab/common/page.h"
#include "lab/common/table.h"
#include "lab/heap/suspects.h"

namespace lab {
namespace {

using heap::Analysis;

constexpr Format kHeapFormat{"minivm-heap", 1};

Analysis analyse_file(const std::string& path, const Analysis* later = nullptr) {
  std::ifstream stream = open_input(path);
  try {
    return heap::analyse(stream, later);
  } catch (const Error& error) {
    throw Error("{}: {}", path, error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: there is too little memory to analyse it", path);
  }
}

Json path_json(const std::vector<std::string>& steps) {
  std::string path;
  for (const std::string& step : steps) path += (path.empty() ? "" : " -> ") + step;
  return {{"path", path}, {"steps", steps}};
}

Json totals_json(const std::string& file, const Analysis& analysis) {
  return {{"file", file},
          {"count", analysis.count},
          {"bytes", analysis.bytes},
          {"strongly_reachable_bytes", analysis.strongly_reachable_bytes}};
}

Json classes_json(const Analysis& analysis, const Analysis* earlier) {
  std::map<std::string, Analysis::Class> all = analysis.classes;
  if (earlier)
    for (const auto& [name, gone] : earlier->classes) all[name];
  std::vector<std::pair<std::string, Analysis::Class>> sorted(all.begin(), all.end());
  std::ranges::sort(sorted, {},
                    [](const auto& each) { return std::pair(-each.second.bytes, std::string_view(each.first)); });

  Json classes = Json::array();
  for (const auto& [name, now] : sorted) {
    Json& row = classes.emplace_back(
        Json{{"name", name}, {"count", now.count}, {"bytes", now.bytes}, {"retained_bytes", now.retained_bytes}});
    if (!earlier) continue;
    const Analysis::Class before = earlier->classes.contains(name) ? earlier->classes.at(name) : Analysis::Class();
    row.update({{"growth_count", now.count - before.count}, {"growth_bytes", now.bytes - before.bytes}});
  }
  return classes;
}

Json heap_json(const Words& files, const Analysis& analysis, const Analysis* earlier) {
  Json json = kHeapFormat.start();
  json.update(totals_json(files.back(), analysis));
  if (earlier) json["earlier"] = totals_json(files.front(), *earlier);
  json["suspects"] = json["dominators"] = Json::array();
  for (const auto& [holder, growth, sentence] : heap::find_suspects(analysis, earlier)) {
    Json& suspect = json["suspects"].emplace_back(
        Json{{"sentence", sentence}, {"retained_bytes", holder->bytes}, {"shared_bytes", holder->shared_bytes}});
    if (earlier) suspect["growth_bytes"] = growth;
    if (!holder->field.empty()) suspect["field"] = holder->field;
    suspect.update(path_json(holder->path));
  }
  for (const auto& [id, name, bytes, retained, path] : analysis.dominators)
    json["dominators"]
        .emplace_back(
            Json{{"id", fmt::format("{:#x}", id)}, {"name", name}, {"bytes", bytes}, {"retained_bytes", retained}})
        .update(path_json(path));
  json["classes"] = classes_json(analysis, earlier);
  return json;
}

void print_totals(const Json& totals) {
  fmt::print("{}: {} in {} objects, of which {} is strongly reachable\n", printable(totals["file"]),
             heap::bytes_text(totals["bytes"]), heap::count_text(totals["count"]),
             heap::bytes_text(totals["strongly_reachable_bytes"]));
}

void print_heap(const Json& json) {
  constexpr std::size_t kRows = 10;
  const bool compares = json.contains("earlier");
  if (compares) print_totals(json["earlier"]);
  print_totals(json);
  if (compares && json["suspects"].empty()) fmt::print("\nNothing holds more than it did.\n");
  for (const Json& suspect : json["suspects"])
    fmt::print("\n{}\n    {}\n", printable(suspect["sentence"]), printable(suspect["path"]));

  const auto in_mb = [](const Json& bytes) { return bytes.get<double>() / 0x1p20; };
  std::vector<Json> classes = json["classes"];
  Words headings{"Class", "Objects", "MB", "Retained MB"};
  if (compares) {
    std::ranges::sort(classes, std::greater(), [](const Json& row) { return row["growth_bytes"].get<double>(); });
    headings.insert(headings.end(), {"More objects", "More MB"});
  }
  Table by_class(headings);
  for (const Json& each : std::span(classes).first(std::min(classes.size(), 2 * kRows))) {
    Table::Row row{each["name"].get<std::string>(), each["count"].get<double>(), in_mb(each["bytes"]),
                   in_mb(each["retained_bytes"])};
    if (compares) row.insert(row.end(), {each["growth_count"].get<double>(), in_mb(each["growth_bytes"])});
    by_class.add(row);
  }
  fmt::print("\n{}\nThe objects that retain the most:\n", by_class.markdown());
  for (std::size_t i = 0; i < std::min(json["dominators"].size(), kRows); ++i) {
    const Json& object = json["dominators"][i];
    fmt::print("{:>10}  {}: {}\n", heap::bytes_text(object["retained_bytes"]), printable(object["name"]),
               printable(object["path"]));
  }
}

}  // namespace

int analyse_heap(const HeapOptions& options) {
  for (const std::string& file : options.dumps) {
    require_other_file(options.page, file);
    if (fs::is_fifo(file)) throw Error("{}: a dump is read several times, so it cannot come through a pipe", file);
    open_input(file);
  }
  const Analysis analysis = analyse_file(options.dumps.back());
  const std::optional<Analysis> earlier =
      options.dumps.size() > 1 ? std::optional(analyse_file(options.dumps.front(), &analysis)) : std::nullopt;
  const Json json = heap_json(options.dumps, analysis, earlier ? &*earlier : nullptr);
  if (options.json) {
    fmt::print("{}\n", json_text(json));
  } else if (options.page.empty()) {
    print_heap(json);
  }
  if (!options.page.empty()) write_text(options.page, make_page("heap.js", json));
  return 0;
}

}  // namespace lab
