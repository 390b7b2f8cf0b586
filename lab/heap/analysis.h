/// All that `minivm-lab heap` says of a dump. It is small, so only one dump's graph is ever in memory.
#pragma once

#include <istream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "lab/heap/holders.h"

namespace lab::heap {

struct Analysis {
  struct Class {
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    std::int64_t retained_bytes = 0;
  };
  struct Object {
    Id id;
    std::string name;
    std::uint64_t bytes;
    std::uint64_t retained_bytes;
    std::vector<std::string> path;
  };

  std::int64_t count = 0;
  std::int64_t bytes = 0;
  std::int64_t strongly_reachable_bytes = 0;
  std::map<std::string, Class> classes;
  /// Both largest first.
  std::vector<Object> dominators;
  std::vector<Holder> holders;
  std::set<std::string> blamed_fields;
};

/// With `later`, only as far as a comparison with that needs. Throws Error if the dump is not whole.
Analysis analyse(std::istream& stream, const Analysis* later = nullptr);

}  // namespace lab::heap
