#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "vm/execution/stack_walk.h"

namespace runtime {

/// A class that is allocated under one stack. Amounts are estimates of all such objects' bytes.
struct Site {
  /// Ages, in bytes that the whole program allocated.
  struct Life {
    std::uint64_t least;
    std::uint64_t most;
    bool has_died;  ///< otherwise it may have outlived the program, which ended at `most`

    auto operator<=>(const Life&) const = default;
  };

  /// Rounds its ages outwards, so that a site has few different ones.
  void add_life(Life life, double weight);

  std::uint64_t samples = 0;
  double bytes = 0;
  double promoted_bytes = 0;
  std::map<Life, double> lives;
};

/// They keep only names, and so no class loaded. Threads: one at a time.
class Sites {
public:
  /// For the thread's present stack. It stays where it is.
  Site& find(vm::Thread& thread, const vm::Class& klass);
  /// The members `names` and `sites` of the file.
  std::string json(bool with_promotion) const;

private:
  char32_t number_of(const std::string& name);
  /// Asks for the name only once.
  template <class Name>
  char32_t number_for(std::uint64_t key, Name name);

  std::vector<std::string> names_;
  std::unordered_map<std::string, char32_t> by_name_;
  /// Emptied when classes have been unloaded, since their addresses may be used again.
  std::unordered_map<std::uint64_t, char32_t> by_key_;
  std::uint64_t unloaded_classes_ = 0;
  /// By the numbers of the class and then of the calls, innermost first.
  std::unordered_map<std::u32string, Site> sites_;
  std::u32string stack_;
};

}  // namespace runtime
