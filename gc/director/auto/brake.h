/// How `auto` slows a program that is outrunning the collector.
#pragma once

#include <optional>

#include "gc/director/auto/program_meter.h"

namespace gc::director::automatic {

class Brake {
public:
  /// For every snapshot. Empty while the program may go at any speed. Up to `recent_peak` the memory is there anyway.
  /// If a major starts now that should free memory, the soft target stays where it is until that has ended.
  std::optional<Bytes> pace(const Snapshot& s, const ProgramMeter& program, double weight, Bytes recent_peak,
                            bool starts_major);

private:
  std::optional<Bytes> pace_to_limit(const Snapshot& s) const;
  std::optional<Bytes> pace_past_target(const Snapshot& s, const ProgramMeter& program, double weight) const;

  /// From when a young cycle is asked for until it ends.
  std::optional<Seconds> waiting_since_;
  bool awaits_major_ = false;
  std::optional<Bytes> soft_target_;

  /// Paced time that the program has not yet made up for.
  Seconds debt_{};
  Seconds paced_time_{};
  Seconds program_time_{};
};

}  // namespace gc::director::automatic
