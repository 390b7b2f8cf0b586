#include "lab/common/files.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "lab/common/error.h"
#include "support/files.h"
#include "support/text.h"

namespace lab {

std::ifstream open_input(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("{}: {}", path.string(), std::strerror(EISDIR));
  std::ifstream input(path);
  if (!input) throw Error("{}: {}", path.string(), std::strerror(errno));
  return input;
}

std::string read_text(const fs::path& path) {
  if (auto text = support::read_file(path)) return std::move(*text);
  throw Error("{}: {}", path.string(), std::strerror(errno));
}

void write_text(const fs::path& path, std::string_view text) {
  // Renaming would replace a link, a pipe or a device such as /dev/stdout.
  const fs::file_status status = fs::symlink_status(path);
  const bool is_direct = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft = is_direct ? path : fs::path(fmt::format("{}.{}.part", path.string(), getpid()));
  std::ofstream output(draft);
  output << text;
  output.close();
  if (!output) {
    const Error error("{}: {}", path.string(), std::strerror(errno));
    if (!is_direct) unlink(draft.c_str());
    throw error;
  }
  if (!is_direct) fs::rename(draft, path);
}

void require_other_file(const fs::path& output, const fs::path& input) {
  if (std::error_code missing; fs::equivalent(output, input, missing)) throw Error("{} is an input", output.string());
}

fs::path new_temporary_folder(std::string_view purpose) {
  std::string path = fs::temp_directory_path() / fmt::format("minivm-{}-XXXXXX", purpose);
  if (!mkdtemp(path.data())) throw Error("{}: {}", path, std::strerror(errno));
  return path;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

fs::path data_path(const fs::path& name) {
  fs::path path = own_executable().parent_path().parent_path() / "share/minivm" / name;
  if (!fs::exists(path)) throw Error("{} is missing: the installation is incomplete", path.string());
  return path;
}

std::vector<std::string> shipped_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(data_path(folder)))
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  std::sort(names.begin(), names.end());
  return names;
}

fs::path shipped_or_own(std::string_view folder, const std::string& name) {
  const std::vector<std::string> names = shipped_names(folder);
  if (std::count(names.begin(), names.end(), name) != 0) return data_path(folder) / (name + ".json");
  if (fs::is_regular_file(name) || support::has_ending(name, ".json")) return name;
  const std::vector<std::string_view> choices(names.begin(), names.end());
  throw Error("{}: the {} are {} and FILE.json. Did you mean '{}'?", name, folder, support::join(choices, ", "),
              support::nearest(name, choices));
}

}  // namespace lab
