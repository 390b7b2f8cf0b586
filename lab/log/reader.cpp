// Finds where each process starts in a log, and what time it is there.
#include "lab/log/reader.h"

#include <fmt/core.h>

#include <utility>

#include "lab/common/error.h"
#include "lab/log/logged_run.h"

namespace lab {
namespace {

/// A thread reads the clock before it gets its turn to write, so lines may be a little out of order.
constexpr double kGreatestDisorder = 1;
constexpr std::size_t kMostRuns = 1000;

/// Lines of gc+init that say how the VM was set up. They come before the banner or after it.
constexpr std::string_view kSettings[] = {"Version: ",
                                          "CPUs: ",
                                          "Max Capacity: ",
                                          "GC Policy: ",
                                          "Heap Max Capacity: ",
                                          "Initial Capacity: ",
                                          "Heap Initial Capacity: "};
constexpr std::string_view kJoinInOrder =
    "Join rotated files from the oldest to the newest, and give each process that ran at the same time its own file";

class LogReader {
public:
  explicit LogReader(Window window) : window_(window) {}

  void read(std::string_view text, long number, bool may_be_cut) {
    const LogLine line = split_log_line(text);
    if (run_ && (text == "[minivm: lines were lost here]" || text.ends_with(" messages dropped due to async logging")))
      return run_->note_loss(fmt::format("The VM lost lines of the log, before line {}.", number));
    if (has_times_ && !line.time) return;
    for (const std::string_view setting : kSettings)
      if (line.message.starts_with(setting)) return take_setting(setting, line.message);

    const std::optional<Collector> collector = collector_in_banner(line.message);
    // A program's own lines may have times in brackets too.
    if (!collector && !LoggedRun::may_matter(line.message)) return;
    const bool has_first_time = line.time && !std::exchange(has_times_, true);
    if (collector || !run_ || (has_first_time && !run_->is_of_a_collector())) start_run(collector, line, number);

    const bool goes_back = line.time && line.time->is_uptime && line.time->seconds < run_->now() - kGreatestDisorder;
    if (goes_back && may_be_cut) return;
    if (goes_back)
      throw Error("line {}: the time goes back from {:.3f} s to {:.3f} s. {}", number, run_->now(), line.time->seconds,
                  kJoinInOrder);
    if (line.time) run_->set_time(line.time->seconds - origin_);
    if (!run_->read(line.message) && !may_be_cut)
      throw Error("line {}: the time goes back, to an earlier collection. {}", number, kJoinInOrder);
  }

  std::vector<Run> finish(bool is_unterminated) && {
    if (run_ && runs_.empty()) run_->add_settings(std::exchange(settings_, {}));
    end_run(is_unterminated);
    if (runs_.empty()) throw Error("it is neither a trace of -XX:GCTrace nor a log of -Xlog:gc");
    return std::move(runs_);
  }

private:
  /// The part of a log whose start was rotated away.
  struct Tail {
    double first_collection;
    long next_line;  ///< the banner that follows it
  };

  void take_setting(std::string_view name, std::string_view line) {
    settings_[std::string(name)] = clipped(line.substr(name.size()));
    if (run_ && run_->awaits_settings()) run_->add_settings(std::exchange(settings_, {}));
  }

  void start_run(std::optional<Collector> collector, const LogLine& line, long number) {
    const auto first_collection = run_ && !run_->has_start() ? run_->first_collection() : std::nullopt;
    end_run(false);
    tail_ = first_collection ? std::optional(Tail{*first_collection, number}) : std::nullopt;
    if (runs_.size() == kMostRuns) throw Error("line {}: a log may hold {} runs", number, kMostRuns);

    origin_ = line.time && !line.time->is_uptime ? line.time->seconds : 0;
    run_.emplace(collector, line.time ? std::optional(line.time->seconds - origin_) : std::nullopt, window_);
    if (collector) settings_[""] = clipped(line.message.substr(line.message.find(' ') + 1));
    run_->add_settings(std::exchange(settings_, {}));
  }

  void end_run(bool is_unterminated) {
    if (!run_ || !run_->is_of_a_collector()) return;
    // This may as well be the start of the process whose tail came before it.
    if (tail_ && !run_->has_end() && run_->last_collection() <= tail_->first_collection)
      throw Error("line {}: the time goes back, to the start of a process. {}", tail_->next_line, kJoinInOrder);
    runs_.push_back(run_->finish(is_unterminated));
  }

  Window window_;
  std::vector<Run> runs_;
  std::optional<LoggedRun> run_;
  std::optional<Tail> tail_;  ///< if one came just before this run
  Settings settings_;         ///< that belong to no run yet
  bool has_times_ = false;
  double origin_ = 0;
};

}  // namespace

std::vector<Run> read_log(gc::director::trace::Lines& lines, Window window) {
  LogReader reader(window);
  bool is_unterminated = false;
  while (const std::optional<std::string_view> line = lines.next())
    reader.read(*line, lines.number(), is_unterminated = lines.is_unterminated());
  return std::move(reader).finish(is_unterminated);
}

}  // namespace lab
