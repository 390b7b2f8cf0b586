#include "runtime/search_path.h"

#include "runtime/jdk.h"
#include "support/files.h"
#include "support/text.h"

namespace runtime {
namespace {

/// The JDK's own reader of zip files.
struct Libzip {
  static const Libzip& get() {
    static const Libzip library;
    return library;
  }

  JdkLibrary library{"libzip.so"};
  void* (*open)(const char* path, char** error) = library["ZIP_Open"];
  void (*close)(void* jar) = library["ZIP_Close"];
  void* (*find)(void* jar, const char* name, std::int32_t* size, std::int32_t* name_size) = library["ZIP_FindEntry"];
  /// Frees the entry if it succeeds.
  std::uint8_t (*read)(void* jar, void* entry, std::uint8_t* bytes, char* name) = library["ZIP_ReadEntry"];
};

void* open_jar(const std::string& path) {
  char* error = nullptr;
  return Libzip::get().open(path.c_str(), &error);
}

std::optional<std::vector<std::uint8_t>> read_from_jar(void* jar, const std::string& name) {
  std::int32_t size = 0;
  std::int32_t name_size = 0;
  void* entry = Libzip::get().find(jar, name.c_str(), &size, &name_size);
  if (!entry || size < 0) return std::nullopt;
  std::vector<std::uint8_t> bytes(size);
  std::vector<char> found_name(name_size + 1);
  if (!Libzip::get().read(jar, entry, bytes.data(), found_name.data())) return std::nullopt;
  return bytes;
}

}  // namespace

SearchPath::SearchPath(std::string_view entries) {
  for (const std::string_view entry : support::split(entries, ':'))
    if (!entry.empty()) entries_.push_back({std::string(entry), open_jar(std::string(entry))});
}

std::optional<std::vector<std::uint8_t>> SearchPath::read(const std::string& name) const {
  for (const Entry& entry : entries_) {
    if (entry.jar) {
      if (auto bytes = read_from_jar(entry.jar, name)) return bytes;
    } else if (const auto text = support::read_file(entry.path + "/" + name)) {
      return std::vector<std::uint8_t>(text->begin(), text->end());
    }
  }
  return std::nullopt;
}

bool is_readable_jar(const std::string& path) {
  void* jar = open_jar(path);
  if (jar) Libzip::get().close(jar);
  return jar != nullptr;
}

}  // namespace runtime
