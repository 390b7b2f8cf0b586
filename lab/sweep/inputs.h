/// The contents of a sweep's inputs, as hashes, and how they differ from those that its results came from.
#pragma once

#include "lab/sweep/sources.h"

namespace lab {

/// `has changed`, `is gone` or `is new`, by path.
using Changes = std::map<std::string, std::string_view>;

std::string sha256_of(const fs::path& file);

/// Reads a file again only if it has been written since.
class Hasher {
public:
  /// Throws Error if a file cannot be read.
  Hashes of(std::span<const Source> sources, const fs::path& directory);

private:
  struct Known {
    std::array<long, 4> stamp;
    std::string hash;
  };

  std::string of_file(const fs::path& path);

  std::map<fs::path, Known> known_;
};

/// `now` is of `sources` alone, while `recorded` may have more.
Changes changes_in(std::span<const Source> sources, const Hashes& recorded, const Hashes& now);
/// `mine.lua has changed, and a.jar is gone`
std::string describe(const Changes& changes);

}  // namespace lab
