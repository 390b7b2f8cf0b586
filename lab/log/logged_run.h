/// The lines that one process logged, and which figures they can give.
#pragma once

#include "lab/log/zgc_lines.h"

namespace lab {

enum class Collector { minivm, zgc, pausing /* G1, Parallel or Serial */ };
/// Empty unless this is a VM's `Using ...` line. Throws Error for a collector whose log cannot be read.
std::optional<Collector> collector_in_banner(std::string_view message);

/// The values of lines of gc+init, by their labels.
using Settings = std::map<std::string, std::string>;

class LoggedRun {
public:
  /// `banner` is empty if the log does not start with one.
  LoggedRun(std::optional<Collector> banner, std::optional<double> time, Window window);
  LoggedRun(const LoggedRun&) = delete;

  /// False for most of what a program prints.
  static bool may_matter(std::string_view message);

  void add_settings(const Settings& settings);
  /// G1's follow its banner.
  bool awaits_settings() const { return banner_ == Collector::pausing && !first_collection_; }
  void set_time(double time) { history_.set_time(time); }
  double now() const { return history_.now(); }
  /// False, with the line left out, if it ends a collection that cannot follow those before.
  [[nodiscard]] bool read(std::string_view message);
  void note_loss(std::string note);
  Run finish(bool is_unterminated);

  bool is_of_a_collector() const {
    return banner_ || has_pause_lines_ || zgc_.has_collections() || zgc_.has_generations();
  }
  bool has_start() const { return banner_ || first_collection_ == 0; }
  bool has_end() const { return history_.run.has_end; }
  /// The least and the greatest n of `GC(n)`.
  std::optional<double> first_collection() const { return first_collection_; }
  double last_collection() const { return last_collection_; }

private:
  bool read_collection(double number, Scanner message);
  bool is_in_order(double number, std::string_view message);
  void read_general(Scanner message);
  void read_stall(Scanner message, std::string_view kind);
  void read_safepoint(std::string_view message);
  void read_verifier(std::string_view message);
  void read_summary(std::string_view message);
  void read_space_at_exit(std::string_view message);
  void note_what_is_missing(bool is_unterminated);

  std::optional<Collector> banner_;
  LogHistory history_;
  LoggedRules rules_;
  ZgcLines zgc_{history_, rules_};
  bool has_pause_lines_ = false;
  std::optional<double> first_collection_;
  double last_collection_ = 0;
  std::array<std::optional<double>, 2> last_ended_;  ///< the numbers of a minor and of a major
  double used_at_exit_ = 0;
  double capacity_at_exit_ = 0;
};

}  // namespace lab
