/// Corrections for two counters of CPU time that, read as they are, show a busy machine as idle.
/// Threads: one at a time.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "support/units.h"

namespace support {

/// One processor's busy time. /proc/schedstat adds a task's run time only when the task leaves the processor, so it
/// stands still both while nothing runs and while one task runs on. The idle time of /proc/stat tells which.
class ProcessorTime {
public:
  /// `tick` is the unit of the idle time.
  Seconds update(Seconds now, Seconds finished_slices, std::optional<Seconds> idle, Seconds tick);

private:
  Seconds finished_slices_{-1};
  std::optional<Seconds> idle_;
  Seconds last_change_{};
  Seconds busy_{};
};

/// How long this process's threads have waited for a processor while ready to run. Its CPU time falls when neighbours
/// preempt it, which is no sign of idle cores.
class PreemptedTime {
public:
  /// `root` is as for Container.
  explicit PreemptedTime(const std::string& root) : threads_folder_(root + "/proc/self/task") {}

  /// A reading costs a file for each thread, so between readings the time grows at the last rate seen.
  Seconds update(Seconds now);

private:
  /// Since the last call.
  Seconds read_new_waits();

  std::string threads_folder_;
  std::map<std::string, Seconds> waits_;  ///< by thread
  Seconds last_reading_{};
  Seconds last_update_{};
  double waiting_threads_ = 0;
  Seconds total_{};
};

}  // namespace support
