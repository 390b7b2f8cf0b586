// The students' copy of an exercise.
#include "lab/grade/exercise.h"
#include "support/text.h"

namespace lab {
namespace {

/// Its files lie side by side, so that none of the teacher's paths shows.
class Package {
public:
  /// Returns the name that it has there.
  std::string add(const fs::path& name, std::string text) {
    if (const auto [found, is_new] = files_.emplace(name.filename(), text); !is_new && found->second != text)
      throw Error("two of the exercise's files are called {}", name.filename().string());
    return name.filename();
  }
  std::string copy(const fs::path& path) { return add(path, read_text(path)); }

  void require_no_copy_of(const fs::path& solution) const {
    const std::optional<std::string> secret = support::read_file(solution);
    for (const auto& [name, text] : files_)
      if (text == secret) throw Error("{} is the same as the solution", name);
  }

  /// Several exercises may share a folder, but nothing in it is replaced.
  void write(const fs::path& folder) const {
    for (const auto& [name, text] : files_)
      if (fs::exists(folder / name) && read_text(folder / name) != text)
        throw Error("{} is there already, with other contents. Choose another folder", (folder / name).string());
    fs::create_directories(folder);
    for (const auto& [name, text] : files_) write_text(folder / name, text);
  }

private:
  std::map<std::string, std::string> files_;
};

}  // namespace

fs::path write_package(const Exercise& exercise, const fs::path& folder) {
  Json json;
  kExerciseFormat.read(exercise.file, [&](const JsonPart& whole) { json = whole.json(); });
  Package package;
  json.erase("solution");
  if (!exercise.starter.empty()) json["starter"] = package.copy(exercise.starter);

  Json trials = Json::array();
  for (std::size_t i = 0; i < exercise.trials.size(); ++i) {
    const Trial& trial = exercise.trials[i];
    if (trial.is_hidden) continue;
    trials.push_back(json["trials"][i]);
    if (support::has_ending(trial.workload, ".json")) trials.back()["workload"] = package.copy(trial.workload);
    if (!trial.jar.empty()) trials.back()["jar"] = package.copy(trial.jar);
  }
  if (trials.empty()) throw Error("{}: all of its trials are hidden", exercise.file.string());
  if (trials.size() < exercise.trials.size())
    json["task"].push_back("Your grade will also have trials that are not in this file.");
  json["trials"] = std::move(trials);

  const std::string name = package.add(exercise.file, json_text(json, 2) + '\n');
  package.require_no_copy_of(exercise.solution);
  package.write(folder);
  return folder / name;
}

}  // namespace lab
