#include "lab/commands/commands.h"
#include "lab/common/page.h"
#include "lab/sweep/plan.h"

namespace lab {
namespace {

/// A line that has no end was cut short by a crash or a full disk.
Json read_watch_events(const fs::path& path) {
  Json events = Json::array();
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !file.eof();) events.push_back(Json::parse(line));
  return events;
}

const Json* find_event(const Json& events, std::string_view kind) {
  const auto found = std::find_if(events.begin(), events.end(), [&](const Json& event) { return event["is"] == kind; });
  return found == events.end() ? nullptr : &*found;
}

}  // namespace

int watch(const WatchOptions& options) {
  if (options.arguments.empty()) throw Error("give the program after --, as in: watch -o OUT.html -- Main.java");
  for (const std::string& argument : options.arguments) require_other_file(options.page, argument);
  Words arguments = options.arguments;
  std::string vm = default_vm();
  if (fs::path(arguments[0]).filename() == "minivm") {
    if (arguments[0] != "minivm") vm = arguments[0];
    arguments.erase(arguments.begin());
  } else if (arguments[0] == "hotspot" || fs::path(arguments[0]).filename() == "java") {
    throw Error("only minivm can be watched, and not {}", arguments[0]);
  }

  const TemporaryFolder folder;
  const fs::path path = folder.path / "events.jsonl";
  Process process{.command = {vm, "-XX:WatchEvents=" + path.string()}};
  process.command.insert(process.command.end(), arguments.begin(), arguments.end());
  const Exit exit = run_process(process, [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  });

  Json events = read_watch_events(path);
  const Json* too_large = find_event(events, "too_large");
  if (!exit.failure.empty() && !too_large && !find_event(events, "new"))
    throw Error("there is nothing to show: the VM ended with {}", exit.failure);
  Words warnings;
  if (!exit.failure.empty()) warnings.push_back(fmt::format("The VM ended with {}.", exit.failure));
  if (too_large) {
    warnings.push_back(fmt::format("The program is too large to draw: {}. The page has only the map of the heap.",
                                   (*too_large)["why"].get<std::string>()));
    const auto is_step = [](const Json& event) { return event["is"] != "start" && event["is"] != "pages"; };
    std::erase_if(events.get_ref<Json::array_t&>(), is_step);
  } else if (!find_event(events, "new")) {
    warnings.emplace_back("The program made no objects of its own. The page has only the map of the heap.");
  } else if (!find_event(events, "collection")) {
    warnings.emplace_back("No collection ran after the program had made its first object. Try System.gc().");
  }

  const Json data{{"command", shell_text(arguments)}, {"warnings", warnings}, {"events", std::move(events)}};
  write_text(options.page,
             make_page({"watch_frames.js", "watch_layout.js", "watch_graph.js", "watch_map.js", "watch.js"},
                       "watch.css", data));
  for (const std::string& warning : warnings) fmt::print(stderr, "minivm-lab: {}\n", warning);
  return exit.failure.empty() ? 0 : 1;
}

}  // namespace lab
