/// The holders that are worth a sentence.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lab/heap/analysis.h"

namespace lab::heap {

struct Suspect {
  const Holder* holder;
  /// Its bytes, less those in the earlier dump if there is one.
  std::int64_t growth;
  /// Names are between backticks.
  std::string sentence;
};

/// Those that are the largest, or with `earlier` have grown the most, in that order.
std::vector<Suspect> find_suspects(const Analysis& analysis, const Analysis* earlier);

/// "412 MB", and "1.2 million".
std::string bytes_text(std::int64_t bytes);
std::string count_text(std::int64_t count);

}  // namespace lab::heap
