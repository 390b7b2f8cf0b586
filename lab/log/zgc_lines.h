/// The lines of a collection in ZGC's format, which minivm shares.
#pragma once

#include "lab/log/history.h"
#include "lab/log/line.h"
#include "lab/log/rules.h"

namespace lab {

class ZgcLines {
public:
  ZgcLines(LogHistory& history, LoggedRules& rules) : history_(history), rules_(rules) {}

  /// What follows `GC(n) `.
  void read(Scanner message);
  void finish();

  /// Of -Xlog:gc, which also has the stalls.
  bool has_collections() const { return has_collections_; }
  /// Of gc+phases.
  bool has_generations() const { return has_generations_; }

private:
  /// A collection that has started, and not ended.
  struct Started {
    double time;  ///< of its latest cycle's start
    std::string cause;
    std::vector<std::string> why;
    bool has_young_ended = false;
    bool has_old_begun = false;
  };

  void read_collection(Scanner& message, bool is_major, std::optional<double> duration = std::nullopt);
  void read_cycle(Scanner& message, bool is_old, bool is_major);
  void read_statistics(Scanner& message, CycleRecord& cycle, bool is_old);
  CycleRecord take_cycle(std::string_view generation, bool is_major);
  void give_up(bool is_major);

  LogHistory& history_;
  LoggedRules& rules_;
  bool has_collections_ = false;
  bool has_generations_ = false;
  std::array<std::optional<Started>, 2> started_;  ///< the minor and the major
  std::array<long, 2> ended_by_phases_{};          ///< likewise
  std::array<CycleRecord, 2> running_;             ///< young and old
};

}  // namespace lab
