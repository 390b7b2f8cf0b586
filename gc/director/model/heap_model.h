/// A closed loop with no VM: a program that allocates, a collector whose cycles take time, and the real director.
///
/// As in the real collector, generations take turns, and a stall asks for a minor and then for a full major. There is
/// no fragmentation, and the collector does not slow the program down.
#pragma once

#include <optional>
#include <vector>

#include "gc/director/director.h"
#include "gc/director/model/population.h"

namespace gc::director::model {

/// What a cycle costs one worker.
struct Costs {
  Seconds fixed = 2ms;
  Bytes marked_per_second = 1_GiB;
  double serial_share = 0.1;
};

struct FinishedCycle {
  Generation generation;
  Collection collection;
  std::string cause;
  Seconds end;
  Bytes reclaimed;
};

/// What happened in a stretch of time.
struct Outcome {
  std::vector<FinishedCycle> cycles;
  Bytes peak_used;
  Bytes mean_committed;
  Seconds gc_cpu{};
  Seconds stalled{};

  int count(Collection collection) const;
  /// Of cycles, so a major counts twice.
  int count(std::string_view cause) const;
};

class HeapModel {
public:
  static constexpr Seconds kStep = 1ms;

  /// Under the policies that the flags choose, and traced if they say so.
  explicit HeapModel(const HeapConfig& config, const Costs& costs = {});

  /// Carries on from where the last run ended.
  Outcome run(const Load& load, Seconds duration);
  void hint_idle() { decide(Event::idle_hint); }
  void set_soft_max_heap(Bytes size) { reading_.soft_max_heap = size; }

  const Reading& state() const { return reading_; }
  Bytes target() const { return director_.target(); }

private:
  struct Running {
    CycleStart start;
    MarkResult mark;
    Bytes allocated_before;
    WorkTimes work;
    Seconds left;
  };

  void step(const Load& load);
  void allocate(const Load& load);
  void stall();
  void decide(Event event) { carry_out(director_.decide(event, read())); }
  void carry_out(const Decision& decision);
  void start_requested_collection();
  void start_cycle(Generation generation, const Decision& order);
  void end_cycle(std::optional<Running>& cycle);
  const Reading& read();

  HeapConfig config_;
  Costs costs_;
  Director director_;
  Population population_;
  Reading reading_;
  Outcome outcome_;
  long steps_ = 0;
  Bytes allocated_;
  int stall_collections_ = 0;  ///< asked for by the present stall

  // From request to end.
  std::optional<Decision> minor_;
  std::optional<Decision> major_;
  std::optional<Running> young_;
  std::optional<Running> old_;
};

}  // namespace gc::director::model
