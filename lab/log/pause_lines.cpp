#include "lab/log/pause_lines.h"

namespace lab {
namespace {

/// `(Normal) (G1 Evacuation Pause)` is `Normal, G1 Evacuation Pause`.
std::string cause_in(std::string_view title) {
  const std::size_t open = title.find('(');
  if (open == title.npos || !title.ends_with(')')) return "";
  std::string cause = clipped(title.substr(open + 1, title.size() - open - 2));
  for (std::size_t at; (at = cause.find(") (")) != cause.npos;) cause.replace(at, 3, ", ");
  return cause;
}

/// G1 marks the old generation while the program runs, and then collects it in mixed pauses.
void add_marking_cycle(double duration, LogHistory& history) {
  constexpr const char* kCause = "Concurrent Mark Cycle";
  history.run.count_collection(true, kCause, history.now(), duration);
  history.run.cycles.add({.time = history.now() - duration,
                          .end = history.now(),
                          .generation = "old",
                          .collection = "major",
                          .cause = kCause});
}

}  // namespace

bool read_pause_line(Scanner message, LogHistory& history) {
  const std::optional<double> ms = message.number_at_end("ms");
  if (!ms) return false;
  const double duration = *ms / 1e3;
  if (message.rest == "Concurrent Mark Cycle" || message.rest == "Concurrent Cycle") {
    add_marking_cycle(duration, history);
    return true;
  }

  // `Pause Full (System.gc()) 41M->19M(96M)`
  if (!message.rest.starts_with("Pause ")) return false;
  const std::string_view title = message.rest.substr(0, message.rest.rfind(' '));
  Scanner sizes{message.rest.substr(title.size())};
  const std::optional<double> before = sizes.number();
  const std::optional<double> after = before && sizes.take("M->") ? sizes.number() : std::nullopt;
  const std::optional<double> capacity = after && sizes.take("M(") ? sizes.number() : std::nullopt;
  if (!capacity) return false;

  const bool is_major = title.starts_with("Pause Full");
  if (is_major || title.starts_with("Pause Young")) {
    const std::string cause = cause_in(title);
    history.run.count_collection(is_major, cause, history.now(), duration);
    history.add_cycle(
        {.generation = is_major ? "both" : "young", .collection = is_major ? "major" : "minor", .cause = cause},
        {*before, *after, duration});
  } else {
    history.add_used(
        {.time = history.now() - duration, .end = history.now(), .used_before = *before, .used_after = *after});
  }
  history.run.pauses.add(history.now(), duration, title);
  history.resize(*capacity);
  return true;
}

}  // namespace lab
