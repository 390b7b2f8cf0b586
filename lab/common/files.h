/// Whole files, and where the lab's own are. Everything here throws Error.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "support/files.h"

namespace lab {

namespace fs = std::filesystem;

std::ifstream open_input(const fs::path& path);
std::string read_text(const fs::path& path);
/// A reader sees the old text or the new, never a part.
void write_text(const fs::path& path, std::string_view text);
/// Keeps a slip on the command line from destroying `input`.
void require_other_file(const fs::path& output, const fs::path& input);

/// `minivm-PURPOSE-XXXXXX`, among the system's temporary files.
fs::path new_temporary_folder(std::string_view purpose);

/// One that goes with this object.
struct TemporaryFolder {
  TemporaryFolder() = default;
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path path = new_temporary_folder("lab");
};

/// This program.
using support::own_executable;
/// Under share/minivm, in a build folder and an installed tree alike.
fs::path data_path(const fs::path& name);
/// The names of the JSON files in a folder of that, without their ending, sorted.
std::vector<std::string> shipped_names(std::string_view folder);
/// `name` is one of shipped_names(folder), or the path of the user's own file.
fs::path shipped_or_own(std::string_view folder, const std::string& name);

}  // namespace lab
