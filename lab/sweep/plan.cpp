#include "lab/sweep/plan.h"

#include <unistd.h>

#include <numeric>
#include <random>

#include "lab/common/table.h"
#include "lab/sweep/sources.h"
#include "support/text.h"

namespace lab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Configuration, name, vm, arguments, heap_multiple)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, name, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Method, configurations, programs, common_arguments, is_simulated, keeps_traces,
                                   processors, patterns, expected_output)

namespace {

constexpr Format kPlanFormat{"minivm-sweep", 1};
constexpr int kEvaluationVersion = 1;

/// The launcher's options whose value is the next word.
constexpr std::string_view kOptionsWithValue[] = {"-cp",
                                                  "-classpath",
                                                  "--class-path",
                                                  "-p",
                                                  "--module-path",
                                                  "--upgrade-module-path",
                                                  "--add-modules",
                                                  "--limit-modules",
                                                  "--add-opens",
                                                  "--add-exports",
                                                  "--add-reads",
                                                  "--patch-module",
                                                  "--enable-native-access",
                                                  "--source"};

std::string flag_with_value(std::string_view flag, std::string_view value) {
  if (flag.starts_with("-D") || flag.starts_with("--")) return fmt::format("{}={}", flag, value);
  if (flag.starts_with('-')) flag.remove_prefix(1);
  if (flag == "Xmx" || flag == "Xms" || flag == "Xss") return fmt::format("-{}{}", flag, value);
  if (flag.starts_with("XX:")) flag.remove_prefix(3);
  if (flag.find('=') == flag.npos) {
    if (value == "true" || value == "+") return fmt::format("-XX:+{}", flag);
    if (value == "false" || value == "-") return fmt::format("-XX:-{}", flag);
  }
  return fmt::format("-XX:{}={}", flag, value);
}

/// What a stored sweep's numbers mean depends on this, and std::shuffle differs between libraries.
std::size_t shuffled(std::size_t place, std::size_t count, std::size_t seed) {
  std::mt19937_64 random(seed);
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 0; i <= place; ++i) std::swap(order[i], order[i + random() % (count - i)]);
  return order[place];
}

/// HotSpot would not start with a flag that only minivm has.
bool refuses(const std::string& vm, const std::string& flag) {
  if (!flag.starts_with("-XX:") || vm.empty() || !fs::exists(home_of(vm) / "lib/server/libjvm.so") ||
      fs::exists(home_of(vm) / "lib/minivm.jar"))
    return false;
  return capture({{vm, flag, "-version"}}).output.find("Unrecognized VM option") != std::string::npos;
}

}  // namespace

Words::const_iterator program_in(const Words& arguments) {
  auto word = arguments.begin();
  for (; word != arguments.end(); ++word) {
    const bool names_program =
        *word == "-jar" || *word == "-m" || *word == "--module" || word->starts_with("--module=");
    if (names_program || !(word->starts_with('-') || word->starts_with('@'))) break;
    if (std::ranges::count(kOptionsWithValue, *word) != 0 && word + 1 != arguments.end()) ++word;
  }
  return word;
}

void Method::change_paths(support::FunctionRef<std::string(const std::string&)> change) {
  const auto change_all = [&](Words& arguments) {
    for (std::string& word : arguments) {
      // As in -XX:GCPolicy=PATH, @PATH and -Xbootclasspath/a:PATH:PATH.
      const std::size_t option_end = word.find(word.find('=') != word.npos ? '=' : ':');
      std::size_t at = word.starts_with('-') ? std::min(option_end, word.size()) + 1 : word.starts_with('@');
      while (at < word.size()) {
        const std::size_t length = word.find(':', at) - at;
        const std::string changed = change(word.substr(at, length));
        word.replace(at, length, changed);
        at += changed.size() + 1;
      }
    }
  };
  change_all(common_arguments);
  for (Configuration& configuration : configurations) change_all(configuration.arguments);
  for (Program& program : programs) change_all(program.arguments);
}

Job Plan::job(std::size_t number) const {
  const std::size_t count = method.configurations.size();
  const std::size_t pairs = count * method.programs.size();
  const std::size_t round = number / pairs;
  // A run may be affected by the one before it, and an interval can allow for that only if it is chance.
  if (method.is_evaluation())
    return {number, shuffled(number % count, count, number / count), number % pairs / count,
            static_cast<int>(round) + 1};
  const std::size_t pair = (number + round) % pairs;
  return {number, pair % count, pair / count, static_cast<int>(round) + 1};
}

std::optional<std::size_t> Plan::uncollected_heap_mb(const Job& job) const {
  const auto heaps = uncollected_heaps_mb.find(method.configurations[job.configuration].name);
  if (heaps == uncollected_heaps_mb.end()) return std::nullopt;
  const auto heap = heaps->second.find(method.programs[job.program].name);
  return heap != heaps->second.end() ? std::optional(heap->second) : std::nullopt;
}

Words Plan::command(const Job& job, const Words& own_flags, std::size_t heap_mb) const {
  const Configuration& configuration = method.configurations[job.configuration];
  Words words{configuration.vm};
  if (method.is_simulated) words = {own_executable(), "simulate", "--json", "--seed", std::to_string(job.run)};
  words.insert(words.end(), own_flags.begin(), own_flags.end());

  // The more particular part comes later, so that its values win.
  Words program;
  for (const Words* part :
       {&method.common_arguments, &method.programs[job.program].arguments, &configuration.arguments}) {
    const auto start = method.is_simulated ? part->end() : program_in(*part);
    words.insert(words.end(), part->begin(), start);
    if (start != part->end()) program.assign(start, part->end());
  }
  if (heap_mb > 0) words.push_back(fmt::format("-Xmx{}m", heap_mb));
  // Otherwise every byte that it allocates would cost a page fault, and it would bound nothing.
  if (heap_mb > 0 && uncollected_heap_mb(job))
    words.insert(words.end(), {fmt::format("-Xms{}m", heap_mb), "-XX:+AlwaysPreTouch"});
  words.insert(words.end(), program.begin(), program.end());
  return words;
}

Json Plan::to_json() const {
  Json json = kPlanFormat.start();
  json.update({{"method", nlohmann::json(method)},
               {"runs", runs},
               {"time_limit_s", time_limit_s},
               {"working_directory", working_directory.string()},
               {"minimum_heaps_mb", minimum_heaps_mb},
               {"record", record}});
  if (inputs) json.update({{"inputs", *inputs}, {"outputs", outputs}, {"users_files", users_files}});
  if (method.is_evaluation())
    json["evaluation"] = {{"version", kEvaluationVersion},
                          {"is_quick", method.purpose == Purpose::first_look},
                          {"uncollected_heaps_mb", uncollected_heaps_mb}};
  return json;
}

Json Plan::page_json() const {
  Json json = to_json();
  json.erase("inputs");
  return json;
}

Plan Plan::read(const fs::path& path) {
  Plan plan;
  kPlanFormat.read(path, [&](const JsonPart& json) {
    plan = {.method = json["method"].as<Method>(),
            .runs = static_cast<int>(json["runs"].whole(1, kMostJobs)),
            .time_limit_s = json["time_limit_s"].number(),
            .working_directory = json["working_directory"].text(),
            .minimum_heaps_mb = json["minimum_heaps_mb"].as<std::map<std::string, std::size_t>>(),
            .record = json["record"].json()};
    if (json.has("inputs")) {
      plan.inputs = json["inputs"].as<Hashes>();
      plan.outputs = json["outputs"].as<std::set<std::string>>();
      if (json.has("users_files")) plan.users_files = json["users_files"].texts();
    }
    if (json.has("evaluation")) {
      const JsonPart evaluation = json["evaluation"];
      evaluation["version"].whole(1, kEvaluationVersion);
      plan.method.purpose = evaluation["is_quick"].truth() ? Purpose::first_look : Purpose::evaluation;
      plan.uncollected_heaps_mb = evaluation["uncollected_heaps_mb"].as<decltype(plan.uncollected_heaps_mb)>();
    }
    if (plan.job_count() == 0 || plan.job_count() > kMostJobs) throw Error("it must have 1 to {} runs", kMostJobs);
  });
  return plan;
}

fs::path stock_jdk() {
  const char* chosen = std::getenv("MINIVM_JDK");
  return chosen && *chosen ? chosen : MINIVM_JDK;
}

std::string default_vm() { return own_executable().parent_path() / "minivm"; }

std::optional<std::string> take_vm(Words& arguments) {
  if (arguments.empty()) return std::nullopt;
  std::string vm = arguments.front();
  if (vm == "minivm") {
    vm = default_vm();
  } else if (vm == "hotspot") {
    vm = stock_jdk() / "bin/java";
  } else if (vm != "java") {
    const bool is_path =
        vm.find('/') != vm.npos && !vm.starts_with('-') && !vm.starts_with('@') && !vm.ends_with(".java");
    const bool is_meant = vm.ends_with("/java") || vm.ends_with("/minivm");
    if (!is_path || (!is_meant && access(vm.c_str(), X_OK) != 0)) return std::nullopt;
    vm = fs::absolute(vm);
  }
  arguments.erase(arguments.begin());
  return vm;
}

std::vector<Configuration> vary(const std::vector<Configuration>& configurations, std::string_view variation) {
  const std::size_t equals = variation.rfind('=', variation.find(','));
  if (equals == variation.npos || equals == 0) throw Error("--vary {}: expected FLAG=A,B", variation);
  const std::string_view flag = variation.substr(0, equals);
  const std::vector<std::string_view> values = support::split(variation.substr(equals + 1), ',');
  if (configurations.size() * values.size() > Plan::kMostJobs) throw Error("a sweep may have {} runs", Plan::kMostJobs);

  std::string_view label = flag.substr(flag.rfind('=') + 1);
  label.remove_prefix(label.starts_with("-XX:") ? 4 : std::min(label.find_first_not_of('-'), label.size()));
  std::map<std::string, bool> is_refused;
  for (const Configuration& configuration : configurations)
    if (!is_refused.contains(configuration.vm))
      is_refused[configuration.vm] = refuses(configuration.vm, flag_with_value(flag, values.front()));
  const bool suits_any = std::ranges::any_of(is_refused, [](const auto& vm) { return !vm.second; });

  std::vector<Configuration> varied;
  for (const Configuration& configuration : configurations) {
    if (suits_any && is_refused[configuration.vm]) {
      fmt::print(stderr, "{} is not varied by {}, since its VM has no such flag.\n", printable(configuration.name),
                 printable(std::string(flag)));
      varied.push_back(configuration);
      continue;
    }
    for (const std::string_view value : values) {
      Configuration& one = varied.emplace_back(configuration);
      one.name += fmt::format("{}{}={}", one.name.empty() ? "" : " ", label, value);
      const auto place = one.vm.empty() ? one.arguments.cend() : program_in(one.arguments);
      one.arguments.insert(place, flag_with_value(flag, value));
    }
  }
  return varied;
}

}  // namespace lab
