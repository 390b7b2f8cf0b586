/// What a trace, a log or a simulation says about one run. The totals are exact, and the details are thinned, so a
/// run of any length fits in a few megabytes. Times are seconds, sizes MiB.
#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "gc/director/observer.h"
#include "lab/run/thinned.h"
#include "lab/run/window.h"

namespace lab {

struct Point {
  double time;
  double value;

  std::array<double, 2> prominence() const { return {value, -value}; }
};

/// A pause, a stall, or another stretch in which the program was held.
struct Interval {
  double time;  ///< of its end
  double duration;
  std::string name;  ///< of the phase, or of the thread

  std::array<double, 2> prominence() const { return {duration, duration}; }
};

struct CycleRecord {
  double time = 0;  ///< of its start
  double end = 0;
  std::string generation;  ///< young or old; `both` for a major whose cycles the log does not show
  std::string collection;  ///< minor or major
  std::string cause;
  double used_before = NAN;
  double used_after = NAN;
  bool is_unfinished = false;    ///< when the run or its record ended
  std::vector<std::string> why;  ///< the rules that fired with their operands, and a script's values
  std::vector<std::pair<std::string, double>> phases;  ///< in their order
  std::map<std::string, double> facts;                 ///< whatever else is known, each named with its unit
  std::vector<gc::director::PageCensus::Group> pages;

  std::array<double, 2> prominence() const { return {end - time, std::fmax(used_before, 0)}; }
};

/// A quantity over time, with its exact peak and mean in the window.
class Series {
public:
  /// A time before the last counts as that.
  void add(double time, double value);
  /// The last value, if there is one, has not changed.
  void hold_until(double time);
  const std::optional<Point>& last() const { return last_; }
  double peak() const { return peak_; }
  double mean() const { return span_ > 0 ? area_ / span_ : peak_; }

  Window window;
  Thinned<Point> points;

private:
  void add_stretch(Point from, Point to);

  std::optional<Point> last_;
  bool is_last_kept_ = true;
  double peak_ = 0;
  double area_ = 0;
  double span_ = 0;
};

struct Delays {
  void add(double end, double duration, std::string_view name);

  Window window;
  bool is_known = false;  ///< the source records them, so a count of 0 means none
  long count = 0;
  double total = 0;
  double longest = 0;
  Thinned<Interval> details;
  std::vector<Interval> in_window;  ///< all of them, if the window says so
};

struct Run {
  std::filesystem::path file;
  std::string name;       ///< the file's, and which of its runs this is
  std::string label;      ///< for readers, if the name is not
  std::string source;     ///< trace or log
  std::string simulated;  ///< the workload, unless the run was real
  std::string settings;   ///< the VM, the policy and the flags, as far as known
  std::vector<std::string> notes;
  bool has_end = false;       ///< the VM's closing line was seen
  bool is_cut_short = false;  ///< a part is known to be missing
  bool has_times = true;

  Window window;
  double start = 0;  ///< later than the process's, if the first part of its log was rotated away
  double end = 0;
  long unfinished_cycles = 0;
  long minor_cycles = 0;
  long major_cycles = 0;
  std::map<std::string, long> causes;    ///< by `minor.CAUSE` and `major.CAUSE`
  std::map<std::string, double> totals;  ///< those that only some sources have, each named with its unit

  Series used;
  Series committed;
  std::map<std::string, Series, std::less<>> other_series;
  Delays pauses;
  Delays stops;  ///< the pauses with the time taken to stop the threads
  Delays stalls;
  Delays paced;   ///< those of the stalls that a policy asked for
  Delays delays;  ///< of every kind
  Thinned<CycleRecord> cycles;

  /// The label or the name, and what a reader of its figures must know.
  std::string title() const;
  /// Before anything is added. The totals will be of this part alone, and those that cannot be are left out.
  void confine_to(Window part);
  void count_collection(bool is_major, std::string_view cause, double time, double duration);
  void add_phase(CycleRecord& cycle, std::string_view phase, double time, double length);
  void add_point(std::string_view series, double time, double value);
  /// For a total that is a maximum.
  void raise_total(const std::string& total, double value);
  void add_unfinished(CycleRecord cycle, double since, double now);
  void note_cut(std::string note);
  void end_at(double time);
};

/// The start of a name that may be of any length.
std::string clipped(std::string_view name);

}  // namespace lab
