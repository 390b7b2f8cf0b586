/// What the operating system would report of a modelled process, beside its CPU time.
#pragma once

#include "support/machine.h"

namespace gc::director::model {

using support::Bytes;
using support::Seconds;

/// As it is without the process. A limit or a quota of 0 is none.
struct Machine {
  Bytes memory;
  Bytes available;
  Bytes container_limit;
  Bytes container_usage;
  double cpu_quota = 0;
  double load_average = 0;  ///< at the start
};

/// The time that the process's threads wait for a core, as the VM learns of it: from a reading now and then, whose
/// rate it assumes until the next.
class RunQueue {
public:
  /// The VM's, with a dozen threads.
  static constexpr Seconds kReadingInterval{0.12};

  void run(Seconds span, double waiting_threads);
  Seconds reported() const { return reported_; }

private:
  Seconds reported_{};
  double last_rate_ = 0;
  // Since the last reading.
  Seconds elapsed_{};
  Seconds waited_{};
};

class MachineModel {
public:
  explicit MachineModel(const Machine& machine) : machine_(machine), load_average_(machine.load_average) {}

  /// For `span`, this many threads of all processes wanted one of the cores.
  void run(Seconds span, double threads, int cores);
  /// Memory of other processes in the same group, beyond what Machine has.
  void set_neighbours(Bytes resident) { neighbours_ = resident; }
  void describe(Bytes resident, support::MachineState& state) const;

private:
  Machine machine_;
  Bytes neighbours_;
  double load_average_;
  double cpu_pressure_ = 0;
};

}  // namespace gc::director::model
