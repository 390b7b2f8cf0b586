/// A closed loop with no VM: a program that allocates, a collector whose cycles take time, and the real director.
///
/// As in the real collector, generations take turns, a major that moves old pages runs a second young cycle, and a
/// stall asks for a minor and then for a full major. The program, the collector and the neighbours share the cores
/// evenly. Barriers and caches are not modelled.
#pragma once

#include <optional>
#include <vector>

#include "gc/director/director.h"
#include "gc/director/model/machine_model.h"
#include "gc/director/model/population.h"

namespace gc::director::model {

struct Costs {
  // The CPU time of a cycle is the sum of those that apply.
  Seconds fixed = 2ms;
  Seconds young_per_live_mib = 1s / 1024.0;
  Seconds young_per_used_mib{};
  Seconds old_per_live_mib = 1s / 1024.0;
  double serial_share = 0.1;
  double marking_share = 1;   ///< of a young cycle's time: how much has passed when it frees memory
  double director_cores = 0;  ///< the collector's CPU time outside cycles
  Seconds waiting{};          ///< in each cycle, for handshakes and for the scheduler
  Seconds pauses = 100us;     ///< of a cycle; reported, but too short to hold the program up

  // What the page faults on newly committed memory cost the program.
  Seconds commit_cpu_per_mib{};
  Seconds commit_delay_per_mib{};  ///< less than that if the program has time to spare

  Seconds of(bool is_young, double live_mib, double used_mib) const {
    return is_young ? fixed + live_mib * young_per_live_mib + used_mib * young_per_used_mib
                    : fixed + live_mib * old_per_live_mib;
  }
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
  Seconds stalled{};  ///< or paced
  Seconds in_system_gc{};
  bool is_out_of_memory = false;  ///< which ended the stretch early

  int count(Collection collection) const;
  /// Of cycles, so a major counts two or three times.
  int count(std::string_view cause) const;
};

class HeapModel {
public:
  static constexpr Seconds kStep = 1ms;

  /// Under the policies that the flags choose, and traced if they say so.
  explicit HeapModel(const HeapConfig& config, const Costs& costs = {});

  /// With no trace.
  HeapModel(const HeapConfig& config, Bytes soft_max_heap, Policies policies);

  /// Carries on from where the last run ended. It takes longer than `duration` if the program is held up, and
  /// ends early once the stalls add up to more than `patience`.
  Outcome run(const Load& load, Seconds duration, Seconds patience = Seconds::max());
  /// Calls System.gc(), and runs until that returns or `patience` has passed.
  Outcome run_system_gc(const Load& load, Seconds patience = Seconds::max());
  /// Adds what a real run shows and a sketch can do without: memory in whole pages, some committed ahead of use; turns
  /// for an old cycle between minors; and waits for a core, in a cycle's work times and in the CPU source `process`.
  void add_detail();
  /// Without one, a snapshot has only the machine's CPU time.
  void set_machine(const Machine& machine) { machine_.emplace(machine); }
  /// The heap must have a machine.
  void set_neighbours(Bytes resident) { machine_.value().set_neighbours(resident); }
  void set_costs(const Costs& costs) { costs_ = costs; }
  void add_observer(Observer& observer) { director_.add_observer(observer); }
  void hint_idle() { decide(Event::idle_hint); }
  void set_soft_max_heap(Bytes size) { reading_.soft_max_heap = size; }

  const Reading& state() const { return reading_; }
  Bytes resident() const { return reading_.committed + native_; }
  Bytes target() const { return director_.target(); }

private:
  struct Running {
    CycleStart start;
    MarkResult mark;
    Bytes allocated_before;
    WorkTimes work;
    double cores;
    Seconds left;
    Seconds elapsed{};
    // Once its marking has ended.
    std::optional<Decision> advice;
    std::optional<CycleResult> result;

    Seconds planned() const { return work.serial + work.in_tasks; }
  };

  std::optional<Running>& active_cycle() { return young_ ? young_ : old_; }
  /// Up to the end of the step at most. Returns how much of `wanted` the program got done.
  Seconds advance(const Load& load, Seconds wanted);
  void allocate(Bytes bytes, const Load& load, Seconds duration);
  void end_step();
  void stall(Seconds duration);
  void decide(Event event) { carry_out(director_.decide(event, read())); }
  /// What the collector starts of its own accord.
  Decision forced(Collection collection, std::string_view why) const;
  void carry_out(const Decision& decision);
  void start_requested_collection();
  void start_cycle(Generation generation, const Decision& order);
  void end_marking(Running& cycle);
  void sweep(Running& cycle);
  void end_cycle(std::optional<Running>& cycle);
  const Reading& read();

  HeapConfig config_;
  Costs costs_;
  Director director_;
  Population population_;
  std::optional<MachineModel> machine_;
  Bytes native_;
  bool is_detailed_ = false;
  RunQueue run_queue_;
  Reading reading_;
  bool sees_neighbours_ = reading_.machine.cpu_source != "process";
  Outcome outcome_;
  long steps_ = 0;
  Seconds step_left_ = kStep;
  Seconds fault_delay_{};  ///< that the program has yet to sit out
  Seconds pace_delay_{};   ///< likewise
  std::optional<Bytes> pace_;
  Bytes committed_in_steps_;  ///< summed over the stretch
  Seconds neighbour_cpu_{};
  Bytes allocated_;
  int stall_collections_ = 0;  ///< asked for by the present stall

  // From request to end.
  std::optional<Decision> minor_;
  std::optional<Decision> major_;
  std::optional<Running> young_;
  std::optional<Running> old_;
  MarkResult old_mark_;
  Seconds old_turn_end_{};  ///< until which it need not yield to a minor
  enum class SystemGc { none, requested, promoting, collecting } system_gc_ = SystemGc::none;
};

}  // namespace gc::director::model
