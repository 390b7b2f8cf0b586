/// Reads what -XX:GCTrace wrote, and replays it.
#pragma once

#include <istream>

#include "gc/director/heuristics.h"
#include "gc/director/trace/json.h"

namespace gc::director::trace {

/// The input is not a trace that this version can read. The message names the line.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Header {
  std::string vm_version;
  std::string jdk_version;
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
  Decision decision;  ///< its outputs and values
};

class Reader {
public:
  /// Reads the header. This and next() throw FormatError.
  explicit Reader(std::istream& input);

  const Header& header() const { return header_; }
  /// Null at the end. Valid until the next call.
  const Record* next();
  /// The last line was incomplete, and has been skipped.
  bool was_cut_short() const { return was_cut_short_; }

private:
  std::optional<FlatObject> read_line();
  [[noreturn]] void fail(std::string_view why) const;

  std::istream& input_;
  Header header_;
  Record record_;
  bool was_cut_short_ = false;
};

struct Difference {
  Record recorded;
  Decision replayed;
};

/// Feeds the remaining snapshots to `heuristics`, up to the first that it decides differently.
std::optional<Difference> replay(Reader& reader, Heuristics& heuristics);

}  // namespace gc::director::trace
