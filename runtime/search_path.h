/// Folders and jars in which the boot loader looks: those of -Xbootclasspath/a and of --patch-module.
/// The other loaders are written in Java.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runtime {

class SearchPath {
public:
  /// Entries are separated by colons. One that is missing or unreadable holds nothing, as on a class path.
  explicit SearchPath(std::string_view entries);

  /// The first file with this name, such as "java/lang/Object.class". Any thread may ask.
  std::optional<std::vector<std::uint8_t>> read(const std::string& name) const;

private:
  struct Entry {
    std::string path;
    void* jar;  ///< libzip's; null for a folder
  };
  std::vector<Entry> entries_;
};

bool is_readable_jar(const std::string& path);

}  // namespace runtime
