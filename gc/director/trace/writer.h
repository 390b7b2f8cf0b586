/// -XX:GCTrace: every snapshot and decision as a line of JSON. docs/trace.md describes the format.
#pragma once

#include "gc/director/observer.h"
#include "gc/director/selection.h"
#include "support/log_output.h"

namespace gc::director::trace {

inline constexpr std::string_view kFormatName = "minivm-gc-trace";
/// Raised only by a change that an older reader would misread. New keys and kinds of line need none.
inline constexpr int kFormatVersion = 1;

class Writer final : public Observer {
public:
  /// Sets an existing file aside and writes the header. Throws PolicyError if the file cannot be made.
  /// `simulated` names the workload, if the run is a model's.
  Writer(const std::string& path, const Selection& selection, std::string_view simulated = "");
  ~Writer() override;
  /// Null unless the flags ask for a trace.
  static std::unique_ptr<Writer> from_flags(const Selection& selection);

  void decided(const Snapshot& snapshot, const Decision& decision) override;
  void phase_ended(const Phase& phase) override;
  void pages_counted(const PageCensus& census) override;
  void delayed(const Delay& delay) override;
  /// Writes the line without which a trace counts as cut.
  void finish(Seconds now);

private:
  void flush();

  support::LogOutput file_;
  std::string unwritten_;  ///< whole lines
  Seconds last_flush_{};
  std::optional<Snapshot> previous_;
  const bool knows_delays_;  ///< a model has no threads
  Seconds longest_delay_{};
};

/// A decision's outputs as a JSON object. Two decisions are the same if these are.
std::string outputs_text(const Decision& decision);

}  // namespace gc::director::trace
