#include "lab/log/logged_run.h"

#include "lab/common/error.h"
#include "lab/log/pause_lines.h"

namespace lab {
namespace {

constexpr std::pair<std::string_view, Collector> kBanners[] = {{"Using The Z Garbage Collector", Collector::zgc},
                                                               {"Using G1", Collector::pausing},
                                                               {"Using Parallel", Collector::pausing},
                                                               {"Using Serial", Collector::pausing}};
constexpr std::string_view kOpenings[] = {
    "GC(",     "Allocation Stall (", "Relocation Stall (", "Pacing Stall (", "Rule ",
    "Start M", "Summary: ",          "Safepoint \"",       "Uncommitted: ",  "Uncommitter ("};
/// HotSpot lists these as it exits.
constexpr std::string_view kSpaces[] = {
    " ZHeap ",   " garbage-first heap ", " PSYoungGen ",        " ParOldGen ", " DefNew ",
    " Tenured ", " def new generation ", " tenured generation "};
constexpr std::string_view kCollectorThreads[] = {"ZWorker",        "ZDriver",   "XWorker",
                                                  "RuntimeWorker#", "gc worker", "gc coordinator"};
/// HotSpot also stops the program to deoptimise, to dump threads and so on.
constexpr std::string_view kCollectorOperations[] = {"Z", "X", "G1", "Parallel", "Serial", "GenCollect", "Collect"};
/// A minor and a major may take their numbers in one order, and log them in the other.
constexpr double kGreatestStep = 2;

bool starts_with_any(std::string_view text, const auto& prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

[[noreturn]] void refuse(std::string_view collector) {
  throw Error("it is a log of {}. Those of minivm, ZGC, G1, Parallel and Serial can be read", collector);
}

}  // namespace

std::optional<Collector> collector_in_banner(std::string_view message) {
  if (!message.starts_with("Using ")) return std::nullopt;
  if (message.starts_with("Using minivm's")) return Collector::minivm;
  if (message == "Using Shenandoah" || message == "Using Epsilon") refuse(message.substr(message.find(' ') + 1));
  for (const auto& [banner, collector] : kBanners)
    if (message == banner) return collector;
  return std::nullopt;
}

LoggedRun::LoggedRun(std::optional<Collector> banner, std::optional<double> time, Window window)
    : banner_(banner), history_(time) {
  history_.run.confine_to(window);
  if (banner) history_.start_with_process();
}

bool LoggedRun::may_matter(std::string_view message) {
  return starts_with_any(message, kOpenings) || starts_with_any(message, kSpaces);
}

void LoggedRun::add_settings(const Settings& settings) {
  std::string& text = history_.run.settings;
  for (const auto& [label, value] : settings) {
    if (!label.ends_with("Initial Capacity: ")) {
      text = clipped(text + (text.empty() ? "" : "; ") + label + value);
    } else if (const std::optional<double> mib = Scanner{value}.size_with_unit()) {
      history_.set_initial_capacity(*mib);
    }
  }
}

void LoggedRun::note_loss(std::string note) {
  if (!history_.run.is_cut_short) history_.run.note_cut(std::move(note));
}

bool LoggedRun::read(std::string_view text) {
  Scanner message{text};
  if (!message.take("GC(")) {
    read_general(message);
    return true;
  }
  const std::optional<double> number = message.number();
  return !number || !message.take(") ") || read_collection(*number, message);
}

bool LoggedRun::read_collection(double number, Scanner message) {
  if (!is_in_order(number, message.rest)) return false;
  if (!first_collection_ && !banner_ && number == 0) history_.start_with_process();
  if (has_start() && !first_collection_) first_collection_ = 0;
  if (first_collection_ && number > last_collection_ + kGreatestStep)
    note_loss(fmt::format("Collections are missing from the log, the first of them GC({:.0f}).", last_collection_ + 1));
  first_collection_ = std::min(first_collection_.value_or(number), number);
  last_collection_ = std::max(last_collection_, number);

  if (message.rest.starts_with("Pause Init Mark")) refuse("Shenandoah");
  if (message.take("Verified: ")) {
    read_verifier(message.rest);
  } else if (banner_ != Collector::zgc && read_pause_line(message, history_)) {
    has_pause_lines_ = true;
  } else if (banner_ != Collector::pausing && !has_pause_lines_) {
    zgc_.read(message);
  }
  return true;
}

/// Minors end in the order of their numbers, and so do majors. That shows where files with close times were joined.
bool LoggedRun::is_in_order(double number, std::string_view message) {
  const bool is_minor = message.starts_with("Minor Collection") || message.starts_with("Pause Young");
  const bool is_major = message.starts_with("Major Collection") || message.starts_with("Garbage Collection") ||
                        message.starts_with("Pause Full");
  if ((!is_minor && !is_major) || message.find("->") == message.npos) return true;
  if (last_ended_[is_major] >= number) return false;
  last_ended_[is_major] = number;
  return true;
}

void LoggedRun::read_general(Scanner message) {
  if (starts_with_any(message.rest, kSpaces)) return read_space_at_exit(message.rest);
  if (message.take("Allocation Stall (")) return read_stall(message, "allocation");
  if (message.take("Relocation Stall (")) return read_stall(message, "relocation");
  if (message.take("Pacing Stall (")) return read_stall(message, "pacing");
  if (message.take("Rule ")) return rules_.read_rule(message.rest);
  if (message.take("Start ")) return rules_.read_order(message.rest);
  if (message.take("Safepoint \"")) return read_safepoint(message.rest);
  if (message.take("Summary: ")) return read_summary(message.rest);
  if (const auto mib = number_after(message.rest, "Uncommitted: ", "M(")) history_.add_uncommitted(*mib);
}

void LoggedRun::read_stall(Scanner message, std::string_view kind) {
  const std::optional<double> ms = message.number_at_end("ms");
  if (!ms || !message.rest.ends_with(')') || starts_with_any(message.rest, kCollectorThreads)) return;
  message.rest.remove_suffix(1);
  const std::string name = fmt::format("{} ({})", message.rest, kind);
  history_.run.stalls.add(now(), *ms / 1e3, name);
  if (kind == "pacing") history_.run.paced.add(now(), *ms / 1e3, name);
}

void LoggedRun::read_safepoint(std::string_view message) {
  const std::optional<double> ns = number_after(message, "Total: ", "ns");
  if (ns && (banner_ == Collector::minivm || starts_with_any(message, kCollectorOperations)))
    history_.run.stops.add(now(), *ns / 1e9, message.substr(0, message.find('"')));
}

void LoggedRun::read_verifier(std::string_view message) {
  if (!history_.run.window.holds(now())) return;
  if (const auto bytes = number_after(message, "reachable, ", "bytes moved"))
    history_.run.totals["copied_mb"] += *bytes / (1 << 20);
  if (const auto count = number_after(message, "moved, ", "objects scanned"))
    history_.run.totals["scanned_objects"] += *count;
}

void LoggedRun::read_summary(std::string_view message) {
  const std::optional<double> peak = number_after(message, "peak used ", "M");
  if (!peak || message.ends_with("delay_max_ms=")) return;
  Run& run = history_.run;
  run.has_end = true;
  // These are of the whole process.
  if (!has_start() || !run.window.is_whole()) return;
  run.raise_total("peak_used_mb", *peak);
  if (const auto cpu = number_after(message, "GC CPU ", "s")) run.totals["gc_cpu_s"] = *cpu;
  if (const auto ms = number_after(message, "longest pause ", "ms")) run.totals["pause_max_ms"] = *ms;
  if (const auto ms = number_after(message, "delay_max_ms=", "")) run.totals["delay_max_ms"] = *ms;
}

void LoggedRun::read_space_at_exit(std::string_view message) {
  const auto size_after = [&](std::string_view label) {
    const std::size_t at = message.find(label);
    return at == message.npos ? std::nullopt : Scanner{message.substr(at + label.size())}.size_with_unit();
  };
  const std::optional<double> used = size_after(" used ");
  std::optional<double> capacity = size_after(" capacity ");
  if (!capacity) capacity = size_after(" committed ");
  if (!capacity) capacity = size_after(" total ");
  if (!used || !capacity) return;
  used_at_exit_ += *used;
  capacity_at_exit_ += *capacity;
  history_.run.has_end = true;
}

void LoggedRun::note_what_is_missing(bool is_unterminated) {
  Run& run = history_.run;
  if (!has_start())
    run.notes.push_back(fmt::format("The log starts at GC({:.0f}), and the figures are of this part alone.",
                                    first_collection_.value_or(0)));
  if (!run.has_end && banner_ == Collector::minivm) {
    run.note_cut("The log is cut short: it has no Summary line.");
  } else if (!run.has_end && is_unterminated) {
    run.notes.emplace_back("The log's last line has no newline, so the log may be cut short.");
  }
  if (!run.pauses.is_known) run.notes.emplace_back("The log has no phases; -Xlog:gc* adds them.");
}

Run LoggedRun::finish(bool is_unterminated) {
  Run& run = history_.run;
  zgc_.finish();
  if (capacity_at_exit_ > 0) history_.add_heap_at_exit(used_at_exit_, capacity_at_exit_);
  history_.finish();
  // The banner shows that -Xlog:gc was on, so a log with nothing more is of a run that had no collection.
  run.pauses.is_known |= banner_ && !first_collection_;
  run.stalls.is_known |= zgc_.has_collections() || (banner_ && banner_ != Collector::pausing);
  run.paced.is_known |= banner_ == Collector::minivm;
  note_what_is_missing(is_unterminated);
  return std::move(run);
}

}  // namespace lab
