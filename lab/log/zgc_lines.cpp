#include "lab/run/log_reader.h"

#include <cmath>
#include <utility>

#include "lab/common/error.h"
#include "lab/run/log_line.h"

namespace lab {
namespace {

constexpr std::pair<std::string_view, std::string_view> kOtherCollectors[] = {
    {"Using G1", "G1"},
    {"Using Parallel", "the Parallel collector"},
    {"Using Serial", "the Serial collector"},
    {"Using Shenandoah", "Shenandoah"},
    {"Using Epsilon", "Epsilon"},
    {"Using legacy single-generation mode", "non-generational ZGC"},
};
/// For a log whose start has been rotated away. These follow `GC(n) `.
constexpr std::pair<std::string_view, std::string_view> kOtherCycles[] = {
    {"Pause Young (Normal)", "G1"},    {"Pause Young (Concurrent Start)", "G1"},
    {"Pause Young (Mixed)", "G1"},     {"Pause Young", "the Serial or Parallel collector"},
    {"Pause Init Mark", "Shenandoah"}, {"Garbage Collection (", "non-generational ZGC"},
};
/// Lines of gc+init that say how the VM was set up.
constexpr std::string_view kSettings[] = {"Version: ", "CPUs: ", "Max Capacity: ", "GC Policy: "};
/// How the other lines that matter start.
constexpr std::string_view kOpenings[] = {"GC(", "Allocation Stall (", "Rule ", "Using ", "Summary: ", " ZHeap "};

/// The end of `Minor Collection (Timer) 26M(41%)->28M(44%) 0.069s`.
struct Change {
  double before;
  double after;
  double duration;
};

/// Leaves the title in the scanner.
std::optional<Change> take_change(Scanner& line) {
  Scanner title = line;
  const std::optional<double> duration = title.number_at_end("s");
  const std::size_t blank = title.rest.rfind(' ');
  if (!duration || blank == title.rest.npos) return std::nullopt;
  Scanner sizes{title.rest.substr(blank)};
  const std::optional<double> before = sizes.size();
  const std::optional<double> after = before && sizes.take("->") ? sizes.size() : std::nullopt;
  if (!after) return std::nullopt;
  line.rest = title.rest.substr(0, blank);
  return Change{*before, *after, *duration};
}

/// A row of HotSpot's tables, in which `-` stands for no size.
std::vector<double> take_sizes(Scanner& line) {
  std::vector<double> sizes;
  do {
    while (const std::optional<double> size = line.size()) sizes.push_back(*size);
  } while (line.take("-"));
  return sizes;
}

class LogReader {
public:
  void read(std::string_view text) {
    const LogLine line = split_log_line(text);
    const auto opens = [&](std::string_view start) { return line.message.starts_with(start); };
    // A program's own lines may have times in brackets too.
    if (std::ranges::none_of(kOpenings, opens) && std::ranges::none_of(kSettings, opens)) return;
    if (line.time) {
      if (!origin_) origin_ = line.time->is_uptime ? 0 : line.time->seconds;
      now_ = line.time->seconds - *origin_;
      run_.duration = std::max(run_.duration, now_);
    } else if (origin_) {
      return;
    }
    Scanner message{line.message};
    if (!message.take("GC(")) return read_general(message);
    if (!message.number() || !message.take(") ")) return;

    if (message.take("y: ")) return read_cycle(message, 'y');
    if (message.take("Y: ")) return read_cycle(message, 'Y');
    if (message.take("O: ")) return read_cycle(message, 'O');
    if (message.take("Minor Collection (")) return read_collection(message, false);
    if (message.take("Major Collection (")) return read_collection(message, true);
    refuse_others(message, kOtherCycles);
  }

  Run finish() && {
    if (!is_zgc_) throw Error("it is neither a trace of -XX:GCTrace nor a log of -Xlog:gc");
    if (!origin_) run_.notes.emplace_back("The log has no times, so its cycles are shown back to back.");
    if (!has_phases_ && !run_.causes.empty())
      run_.notes.emplace_back("The log has no pauses or phases; -Xlog:gc* adds them.");
    run_.source = "log";
    run_.duration = std::max(run_.duration, now_);
    return std::move(run_);
  }

private:
  /// A collection that has started.
  struct Started {
    std::string cause;
    std::vector<std::string> why;
  };

  static void refuse_others(Scanner& message, const auto& signs) {
    for (const auto& [sign, collector] : signs)
      if (message.take(sign))
        throw Error("it is a log of {}, but only generational ZGC's can be read: run with -XX:+UseZGC", collector);
  }

  void read_general(Scanner& message) {
    if (message.take("Allocation Stall (")) {
      const std::optional<double> ms = message.number_at_end("ms");
      if (ms && message.rest.ends_with(')')) run_.stalls.add(now_, *ms / 1e3, without_last(message.rest));
    } else if (message.take("Rule ")) {
      read_rule(message.rest);
    } else if (message.take("Using The Z Garbage Collector") || message.take("Using minivm's")) {
      is_zgc_ = true;
    } else if (message.take("Summary: ")) {
      if (const auto cpu = number_after(message.rest, "GC CPU ", "s")) run_.totals["gc_cpu_s"] = *cpu;
      if (const auto peak = number_after(message.rest, "peak used ", "M")) run_.totals["peak_used_mb"] = *peak;
    } else if (!is_zgc_) {
      for (const std::string_view setting : kSettings)
        if (message.rest.starts_with(setting))
          run_.settings = clipped(run_.settings + (run_.settings.empty() ? "" : "; ") + std::string(message.rest));
      refuse_others(message, kOtherCollectors);
    }
  }

  /// minivm says which rules fired. HotSpot does not, but the last that it tried before a collection is the one.
  void read_rule(std::string_view rule) {
    if (rule.find(": no") != rule.npos) return;
    if (!rule.starts_with("Upgrade")) last_rules_.clear();
    if (last_rules_.size() < 2) last_rules_.push_back(clipped(rule));
  }

  void read_collection(Scanner& message, bool is_major) {
    is_zgc_ = true;
    const std::optional<Change> change = take_change(message);
    if (!message.rest.ends_with(')')) return;
    const std::string_view cause = without_last(message.rest);
    if (!change) {
      namespace own = gc::director::cause;
      if (cause == own::kAllocationStall || cause == own::kSystemGc) last_rules_.clear();
      started_[is_major] = {clipped(cause), std::exchange(last_rules_, {})};
      return;
    }
    run_.count_collection(is_major, cause);
    if (has_phases_) return;
    started_[is_major].cause = clipped(cause);
    CycleRecord cycle;
    end_cycle(cycle, is_major ? "both" : "young", is_major, *change);
  }

  void read_cycle(Scanner& message, char letter) {
    const bool is_old = letter == 'O';
    CycleRecord& cycle = running_[is_old];
    if (message.rest.starts_with("Pause ") || message.rest.starts_with("Concurrent ")) {
      if (const auto ms = message.number_at_end("ms")) run_.add_phase(cycle, message.rest, now_, *ms / 1e3);
    } else if (message.take("Young Generation") || message.take("Old Generation")) {
      if (message.take("Statistics")) return;
      is_zgc_ = has_phases_ = true;
      if (const auto change = take_change(message)) end_cycle(cycle, is_old ? "old" : "young", letter != 'y', *change);
    } else {
      read_statistics(message, cycle, is_old);
    }
  }

  /// HotSpot has tables with a column for each moment of the cycle, where minivm has single lines.
  void read_statistics(Scanner& message, CycleRecord& cycle, bool is_old) {
    constexpr std::size_t kHighColumn = 4;
    const auto last_size = [&](const char* fact) {
      if (const std::vector<double> sizes = take_sizes(message); !sizes.empty()) cycle.facts[fact] = sizes.back();
    };
    if (message.take("Live:")) {
      last_size("live_mb");
    } else if (message.take("Promoted:")) {
      last_size("promoted_mb");
    } else if (message.take("Reclaimed:")) {
      last_size("reclaimed_mb");
      if (message.take(", Promoted:")) last_size("promoted_mb");
      if (const auto mib = number_after(message.rest, "Capacity: ", "M")) run_.committed.add(now_, *mib);
    } else if (message.take("Capacity:")) {
      if (const auto sizes = take_sizes(message); sizes.size() > kHighColumn)
        run_.committed.add(now_, sizes[kHighColumn]);
    } else if (message.take("Used:")) {
      if (const auto sizes = take_sizes(message); sizes.size() > kHighColumn)
        cycle.facts["high_mb"] = sizes[kHighColumn];
    } else if (message.take("Reference Lists:")) {
      double& most = run_.totals["reference_lists_mb"];
      most = std::max(most, message.number().value_or(0) / 1024);
    } else if (message.take("Eden")) {
      read_age(message, cycle, 0);
    } else if (message.take("Survivor")) {
      read_age(message, cycle, static_cast<int>(std::min(message.number().value_or(1), 14.0)));
    } else if (message.take("Garbage:") && is_old && cycle.facts.contains("live_mb")) {
      if (const auto sizes = take_sizes(message); !sizes.empty())
        add_pages(cycle, gc::director::kAges - 1, cycle.facts["live_mb"], sizes.front());
    }
  }

  static void read_age(Scanner& message, CycleRecord& cycle, int age) {
    const std::optional<double> live = message.size();
    if (const std::optional<double> garbage = message.size()) add_pages(cycle, age, live.value_or(0), *garbage);
  }

  /// The log has only an age's sums, so all of its pages get their mean.
  static void add_pages(CycleRecord& cycle, int age, double live, double garbage) {
    const double size = live + garbage;
    if (size <= 0 || size > 1e9 || cycle.pages.size() == gc::director::kAges) return;
    cycle.pages.push_back({age, static_cast<int>(std::ceil(100 * live / size)),
                           static_cast<int>(std::ceil(size / gc::director::kPageSize.in_mib()))});
  }

  void end_cycle(CycleRecord& cycle, std::string_view generation, bool is_major, Change change) {
    if (!origin_) now_ += change.duration;
    cycle.time = now_ - change.duration;
    cycle.end = now_;
    cycle.generation = generation;
    cycle.collection = is_major ? "major" : "minor";
    cycle.cause = started_[is_major].cause;
    cycle.why = started_[is_major].why;
    cycle.used_before = change.before;
    cycle.used_after = change.after;
    add_memory(cycle);
    run_.cycles.add(std::exchange(cycle, {}));
  }

  void add_memory(const CycleRecord& cycle) {
    const auto fact = [&](const char* name) { return cycle.facts.contains(name) ? cycle.facts.at(name) : 0.0; };
    double& peak = run_.totals["peak_used_mb"];
    peak = std::max({peak, cycle.used_before, fact("high_mb")});

    // A cycle that began before the last one ended has had minors within it, and they are in the series already.
    constexpr double kRounding = 0.002;
    if (const double gap = cycle.time - last_end_.time; gap > -kRounding) {
      const double start = std::max(cycle.time, last_end_.time);
      run_.used.add(start, cycle.used_before);
      if (cycle.facts.contains("high_mb")) run_.used.add((start + cycle.end) / 2, fact("high_mb"));
      if (gap > 5 * kRounding)
        run_.add_point("allocation rate", start, std::max(0.0, cycle.used_before - last_end_.value) / gap);
    }
    run_.used.add(cycle.end, cycle.used_after);
    last_end_ = {cycle.end, cycle.used_after};

    if (!cycle.facts.contains("live_mb")) return;
    live_[cycle.generation == "old"] = fact("live_mb");
    run_.add_point("live", cycle.end, live_[0] + live_[1]);
  }

  static std::string_view without_last(std::string_view text) { return text.substr(0, text.size() - 1); }

  static std::optional<double> number_after(std::string_view text, std::string_view label, std::string_view unit) {
    const std::size_t at = text.find(label);
    if (at == text.npos) return std::nullopt;
    Scanner scanner{text.substr(at + label.size())};
    const std::optional<double> number = scanner.number();
    return scanner.take(unit) ? number : std::nullopt;
  }

  Run run_;
  std::optional<double> origin_;  ///< of the log's times, once it has shown one
  double now_ = 0;
  bool is_zgc_ = false;
  bool has_phases_ = false;
  std::vector<std::string> last_rules_;
  Point last_end_{};
  std::array<Started, 2> started_;      ///< the minor and the major
  std::array<CycleRecord, 2> running_;  ///< young and old, as is the next
  std::array<double, 2> live_{};
};

}  // namespace

Run read_log(gc::director::trace::Lines& lines) {
  LogReader reader;
  while (const std::optional<std::string_view> line = lines.next()) reader.read(*line);
  return std::move(reader).finish();
}

}  // namespace lab
