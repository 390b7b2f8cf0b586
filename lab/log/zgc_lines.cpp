#include "lab/log/zgc_lines.h"

#include <cmath>
#include <utility>

namespace lab {
namespace {

/// Takes the end of `Minor Collection (Timer) 26M(41%)->28M(44%) 0.069s`. `duration` stands in for a missing one.
std::optional<Change> take_change(Scanner& line, std::optional<double> duration = std::nullopt) {
  Scanner title = line;
  if (const std::optional<double> given = title.number_at_end("s")) duration = given;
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

/// The log has only an age's sums, so all of its pages get their mean.
void add_pages(CycleRecord& cycle, int age, double live, double garbage) {
  const double size = live + garbage;
  if (!(size > 0 && size <= 1e9) || cycle.pages.size() == gc::director::kAges) return;
  cycle.pages.push_back({age, static_cast<int>(std::ceil(100 * live / size)),
                         static_cast<int>(std::ceil(size / gc::director::kPageSize.in_mib()))});
}

void read_age(Scanner& message, CycleRecord& cycle, int age) {
  const std::optional<double> live = message.size();
  if (const std::optional<double> garbage = message.size()) add_pages(cycle, age, live.value_or(0), *garbage);
}

}  // namespace

void ZgcLines::read(Scanner message) {
  if (message.take("y: ")) return read_cycle(message, false, false);
  if (message.take("Y: ")) return read_cycle(message, false, true);
  if (message.take("O: ")) return read_cycle(message, true, true);
  if (message.take("Minor Collection (")) return read_collection(message, false);
  if (message.take("Major Collection (")) return read_collection(message, true);
  // With a single generation, each collection is a major, and its lines name no generation and give no duration.
  if (message.take("Garbage Collection ("))
    return read_collection(message, true, started_[true] ? history_.now() - started_[true]->time : 0);
  read_cycle(message, true, true);
}

void ZgcLines::read_collection(Scanner& message, bool is_major, std::optional<double> duration) {
  has_collections_ = true;
  if (message.rest.ends_with(") Aborted")) return give_up(is_major);
  const std::optional<Change> change = take_change(message, duration);
  if (!message.rest.ends_with(')')) return;
  const std::string_view cause = message.rest.substr(0, message.rest.size() - 1);
  if (!change) {
    // Sizes whose duration was cut off end with a bracket too.
    if (cause.find("->") == cause.npos)
      started_[is_major] = {history_.now(), clipped(cause), rules_.take(is_major, cause)};
    return;
  }
  history_.run.count_collection(is_major, cause, history_.now(), change->duration);
  if (!has_generations_) {
    CycleRecord cycle = take_cycle(is_major ? "both" : "young", is_major);
    cycle.cause = clipped(cause);
    history_.add_cycle(std::move(cycle), *change);
  }
  started_[is_major].reset();
}

void ZgcLines::read_cycle(Scanner& message, bool is_old, bool is_major) {
  CycleRecord& cycle = running_[is_old];
  if (message.rest.starts_with("Pause ") || message.rest.starts_with("Concurrent ")) {
    if (const auto ms = message.number_at_end("ms"))
      history_.run.add_phase(cycle, message.rest, history_.now(), *ms / 1e3);
  } else if (message.take("Young Generation") || message.take("Old Generation")) {
    if (message.take("Statistics")) return;
    has_generations_ = true;
    const std::optional<Change> change = take_change(message);
    if (!change) {
      if (started_[is_major]) started_[is_major]->has_old_begun |= is_old;
      return;
    }
    // A collector that stops the world has one cycle for the whole heap.
    if (is_old && started_[true] && !started_[true]->has_young_ended) history_.forget_young();
    history_.add_cycle(take_cycle(is_old ? "old" : "young", is_major), *change);
    ended_by_phases_[is_major] += (is_old || !is_major) && history_.run.window.holds(history_.now(), change->duration);
    if (std::optional<Started>& started = started_[is_major]) {
      started->time = history_.now();
      started->has_young_ended = true;
    }
  } else {
    read_statistics(message, cycle, is_old);
  }
}

/// HotSpot has tables with a column for each moment of the cycle, where minivm has single lines.
void ZgcLines::read_statistics(Scanner& message, CycleRecord& cycle, bool is_old) {
  constexpr std::size_t kEndColumn = 3;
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
    if (const auto mib = number_after(message.rest, "Capacity: ", "M")) history_.add_capacity(*mib);
  } else if (message.take("Capacity:")) {
    if (const auto sizes = take_sizes(message); sizes.size() > kHighColumn)
      for (const std::size_t column : {kHighColumn, kEndColumn}) history_.add_capacity(sizes[column]);
  } else if (message.take("Used:")) {
    if (const auto sizes = take_sizes(message); sizes.size() > kHighColumn) cycle.facts["high_mb"] = sizes[kHighColumn];
  } else if (message.take("Reference Lists:")) {
    if (const auto kib = message.number(); kib && history_.run.window.holds(history_.now()))
      history_.run.raise_total("reference_lists_mb", *kib / 1024);
  } else if (message.take("Eden")) {
    read_age(message, cycle, 0);
  } else if (message.take("Survivor")) {
    read_age(message, cycle, static_cast<int>(std::fmin(message.number().value_or(1), 14.0)));
  } else if (message.take("Garbage:") && is_old && cycle.facts.contains("live_mb")) {
    if (const auto sizes = take_sizes(message); !sizes.empty())
      add_pages(cycle, gc::director::kAges - 1, cycle.facts["live_mb"], sizes.front());
  }
}

CycleRecord ZgcLines::take_cycle(std::string_view generation, bool is_major) {
  CycleRecord cycle = std::exchange(running_[generation != "young"], {});
  cycle.generation = generation;
  cycle.collection = is_major ? "major" : "minor";
  if (const std::optional<Started>& started = started_[is_major]) {
    cycle.cause = started->cause;
    cycle.why = started->why;
  }
  return cycle;
}

void ZgcLines::give_up(bool is_major) {
  const std::optional<Started>& started = started_[is_major];
  if (!started) return;
  const char* generation = !is_major ? "young" : !has_generations_ ? "both" : started->has_old_begun ? "old" : "young";
  history_.run.add_unfinished(take_cycle(generation, is_major), started->time, history_.now());
  started_[is_major].reset();
}

void ZgcLines::finish() {
  for (const bool is_major : {false, true}) give_up(is_major);
  if (has_collections_ || !has_generations_) return;
  history_.run.minor_cycles = ended_by_phases_[false];
  history_.run.major_cycles = ended_by_phases_[true];
}

}  // namespace lab
