#pragma once

#include <deque>

#include "gc/director/heap_config.h"

namespace gc::director::automatic {

/// The greatest value of the last while.
class RecentPeak {
public:
  Bytes update(Seconds now, Bytes value, Seconds span) {
    while (!falling_.empty() && falling_.back().value <= value) falling_.pop_back();
    falling_.push_back({now, value});
    while (now - falling_.front().time > span) falling_.pop_front();
    return falling_.front().value;
  }
  void forget() { falling_.clear(); }

private:
  struct Sample {
    Seconds time;
    Bytes value;
  };

  std::deque<Sample> falling_;
};

}  // namespace gc::director::automatic
