#include "lab/sweep/artifact.h"

#include "lab/common/table.h"

namespace lab {
namespace {

constexpr const char* kCopies = "inputs";
constexpr std::uintmax_t kMostKeptMb = 256;

/// Copies lie as they did from the root, so that the paths between them still hold.
fs::path mirrored(const fs::path& folder, const Plan& plan, const std::string& name) {
  return folder / (plan.working_directory / name).lexically_normal().relative_path();
}

bool has_hash(const fs::path& path, const std::string& hash) {
  return fs::is_regular_file(path) && sha256_of(path) == hash;
}

void copy_to(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  write_text(to, read_text(from));
}

/// Each of the user's files, from its copy or else from this machine. Returns the absolute paths that have moved.
std::set<fs::path> unpack(const Sweep& earlier, const fs::path& folder) {
  const Plan& plan = earlier.plan();
  std::set<fs::path> moved;
  fs::create_directories(mirrored(folder, plan, "."));
  for (const std::string& name : plan.users_files) {
    if (!plan.inputs->contains(name)) throw Error("{} has no hash of {}", earlier.folder().string(), printable(name));
    const fs::path candidates[] = {mirrored(earlier.folder() / kCopies, plan, name), plan.working_directory / name,
                                   name};
    const auto* found =
        std::ranges::find_if(candidates, [&](const fs::path& path) { return has_hash(path, plan.inputs->at(name)); });
    if (found == std::end(candidates))
      throw Error("{} has no true copy of {}, and there is none at that path", earlier.folder().string(),
                  printable(name));
    if (const fs::path place = mirrored(folder, plan, name); !has_hash(place, plan.inputs->at(name)))
      copy_to(*found, place);
    if (fs::path(name).is_absolute()) moved.insert(name);
  }
  return moved;
}

/// `minivm` and `hotspot` mean this installation's. A VM that was named by its path stays.
std::string vm_here(const Plan& plan, const std::string& vm) {
  Words name{plan.record.value("roles", Json::object()).value(vm, "")};
  if (!plan.inputs && !fs::exists(vm)) name = {vm.ends_with("/minivm") ? "minivm" : "hotspot"};
  return vm.empty() || name[0].empty() ? vm : take_vm(name).value_or(vm);
}

std::string machine_of(const Plan& plan) {
  const Json& record = plan.record;
  std::string text = fmt::format("{}, {} cores, {}", record.value("processor", ""), record.value("cores", 0),
                                 record.value("date", ""));
  for (const auto& [vm, commit] : record.value("commits", Json::object()).get<std::map<std::string, std::string>>())
    text += fmt::format(", {} of commit {}", fs::path(vm).filename().string(), commit);
  return printable(text);
}

}  // namespace

void keep_inputs(const Sweep& sweep, bool has_data) {
  const Plan& plan = sweep.plan();
  if (!plan.inputs) return;
  // The smallest go first, so that scripts are always kept.
  std::multimap<std::uintmax_t, std::string> by_size;
  for (const std::string& name : users_files(plan, has_data))
    if (std::error_code gone; fs::exists(plan.working_directory / name, gone))
      by_size.emplace(fs::file_size(plan.working_directory / name), name);
  std::uintmax_t total = 0;
  for (const auto& [size, name] : by_size) {
    const fs::path copy = mirrored(sweep.folder() / kCopies, plan, name);
    if ((total += size) > kMostKeptMb << 20) {
      fmt::print(stderr, "minivm-lab: warning: {} is not copied, since a sweep keeps {} MB of its inputs\n",
                 printable(name), kMostKeptMb);
    } else if (!has_hash(copy, plan.inputs->at(name))) {
      copy_to(plan.working_directory / name, copy);
    }
  }
}

Plan plan_to_repeat(const Sweep& earlier, const fs::path& folder) {
  const Plan& old = earlier.plan();
  Plan plan{.method = old.method,
            .runs = old.runs,
            .time_limit_s = old.time_limit_s,
            .minimum_heaps_mb = old.minimum_heaps_mb,
            .uncollected_heaps_mb = old.uncollected_heaps_mb};
  for (Configuration& configuration : plan.method.configurations) configuration.vm = vm_here(old, configuration.vm);
  if (!old.inputs) {
    fmt::print(stderr, "minivm-lab: warning: {} has no copies of its inputs, so it takes this machine's\n",
               earlier.folder().string());
    if (fs::is_directory(old.working_directory)) plan.working_directory = old.working_directory;
    return plan;
  }

  const fs::path root = fs::absolute(folder);
  const std::set<fs::path> moved = unpack(earlier, root);
  plan.working_directory = mirrored(root, old, ".");
  plan.method.change_paths([&](const std::string& text) {
    const fs::path path = text.ends_with("/*") ? text.substr(0, text.size() - 1) : text;
    const bool has_moved = path.has_relative_path() && std::ranges::any_of(moved, [&](const fs::path& file) {
                             return Source{Source::Kind::data, path}.covers(file);
                           });
    return has_moved ? root.string() + text : text;
  });
  return plan;
}

std::string repetition_text(const Sweep& earlier, const Sweep& later, const Comparison& now) {
  const Comparison then(earlier);
  const Method& method = later.plan().method;
  Table table({"program", "configuration", "metric", "then", "now", "now / then", "intervals"});
  for (std::size_t program = 0; program < method.programs.size(); ++program) {
    for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration) {
      for (const std::string& metric : {std::string("wall_s"), std::string("cpu_s"), now.memory_metric(),
                                        std::string("gc_cpu_s"), std::string("delay_max_ms")}) {
        const Estimate first = then.estimate(configuration, program, metric);
        const Estimate second = now.estimate(configuration, program, metric);
        if (first.count + second.count == 0) continue;
        const bool has_intervals = first.count > 1 && second.count > 1;
        table.add({method.programs[program].name, method.configurations[configuration].name, metric,
                   interval_text(first), interval_text(second), second.median / first.median,
                   !has_intervals                                         ? ""
                   : first.low <= second.high && second.low <= first.high ? "overlap"
                                                                          : "apart"});
      }
    }
  }
  // Another machine changes every time, but should leave these.
  Table ratios({"configuration", "metric", "normalised then", "normalised now"});
  for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration)
    for (const std::string& metric : {std::string("wall_s"), std::string("cpu_s"), now.memory_metric()})
      ratios.add({method.configurations[configuration].name, metric, then.normalised(configuration, metric),
                  now.normalised(configuration, metric)});
  return fmt::format("Then: {}\nNow: {}\n\n{}\n{}", machine_of(earlier.plan()), machine_of(later.plan()),
                     table.markdown(), ratios.markdown());
}

}  // namespace lab
