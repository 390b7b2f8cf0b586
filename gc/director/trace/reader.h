/// Reads what -XX:GCTrace wrote, and replays it.
#pragma once

#include <set>

#include "gc/director/heuristics.h"
#include "gc/director/observer.h"
#include "gc/director/trace/json.h"
#include "gc/director/trace/lines.h"

namespace gc::director::trace {

struct Header {
  std::string vm_version;
  std::string jdk_version;
  std::string simulated;  ///< the workload, if the run was a model's
  std::string collector;
  bool has_end = false;  ///< so a trace without its last line is known to be cut
  Selection selection;
  Selection::Texts flags;  ///< the value of each, by name
  Selection::Texts given;  ///< those of the command line

  /// Sets the flags as the recorded command line did, but for GCTrace and those that this program does not have.
  void restore_flags() const;
};

/// One call of the heuristics. A finished cycle is a record whose event is cycle_end.
struct Record {
  long line = 0;
  Snapshot snapshot;
  Decision decision;  ///< its outputs, values and the reasons that fired, whose names the reader owns
};

/// The last line of a whole trace.
struct End {
  Seconds time;
  std::optional<double> delay_max_ms;
};

class Reader {
public:
  /// Reads the header. This and next() throw FormatError.
  explicit Reader(Lines lines);
  explicit Reader(std::istream& input) : Reader(Lines(input)) {}

  const Header& header() const { return header_; }
  /// Null at the end. Valid until the next call. The observer hears of it, and of all that came before it.
  const Record* next(Observer* observer = nullptr);
  /// How many records there have been.
  long decisions() const { return decisions_; }
  /// Once next() has returned null. Traces of release 0.1.0 have no such line.
  const std::optional<End>& end() const { return end_; }
  /// Likewise: the last line was incomplete and has been skipped, or the end is missing.
  bool was_cut_short() const { return was_cut_short_; }

private:
  std::string text(std::string_view path) const { return line_.get<std::string>(path).value_or(""); }
  Seconds time(std::string_view path) const { return Seconds(line_.get<double>(path).value_or(0)); }
  bool read_line();
  void read_snapshot();
  void read_reasons();
  std::string_view lasting(std::string_view name);
  [[noreturn]] void fail(std::string_view why) const;

  Lines lines_;
  FlatObject line_;
  Header header_;
  Record record_;
  std::set<std::string, std::less<>> names_;  ///< of rules and operands
  long decisions_ = 0;
  std::optional<End> end_;
  bool was_cut_short_ = false;
};

struct Difference {
  Record recorded;
  Decision replayed;
};

/// Feeds the remaining snapshots to `heuristics`, up to the first that it decides differently.
std::optional<Difference> replay(Reader& reader, Heuristics& heuristics);

}  // namespace gc::director::trace
