#include "gc/director/model/machine_model.h"

#include <algorithm>
#include <utility>

namespace gc::director::model {
namespace {

using namespace support::literals;

// Linux's.
constexpr Seconds kLoadMemory = 60s;
constexpr Seconds kPressureMemory = 10s;

}  // namespace

void RunQueue::run(Seconds span, double waiting_threads) {
  reported_ += last_rate_ * span;
  waited_ += waiting_threads * span;
  elapsed_ += span;
  if (elapsed_ >= kReadingInterval) last_rate_ = std::exchange(waited_, {}) / std::exchange(elapsed_, {});
}

void MachineModel::run(Seconds span, double threads, int cores) {
  load_average_ += span / kLoadMemory * (threads - load_average_);
  cpu_pressure_ += span / kPressureMemory * (std::clamp(threads - cores, 0.0, 1.0) - cpu_pressure_);
}

void MachineModel::describe(Bytes resident, support::MachineState& state) const {
  state.load_average = load_average_;
  state.cpu_pressure = cpu_pressure_;
  state.cpu_quota = machine_.cpu_quota;
  state.resident = resident;
  state.memory_total = machine_.memory;
  // 0 would mean unknown.
  if (machine_.available > 0_B) state.memory_available = std::max(machine_.available - resident - neighbours_, 1_B);
  state.container_limit = machine_.container_limit;
  if (machine_.container_limit + machine_.container_usage > 0_B)
    state.container_usage = machine_.container_usage + resident + neighbours_;
}

}  // namespace gc::director::model
