#include "lab/simulate/simulation.h"

#include <list>

#include "gc/director/trace/writer.h"
#include "lab/common/error.h"
#include "lab/run/recorder.h"
#include "lab/simulate/player.h"
#include "support/log.h"
#include "support/text.h"

namespace lab {
namespace {

using namespace support::literals;

/// Heaps on one machine take turns, and each sees the others as they were after their last.
constexpr Seconds kTurn = 5ms;

/// While this lives, logs show the model's time.
struct ModelledClock {
  explicit ModelledClock(const model::HeapModel& heap) { support::modelled_time = &heap.state().now; }
  ~ModelledClock() { support::modelled_time = nullptr; }
};

struct SimulatedVm {
  SimulatedVm(const Workload& workload, std::uint64_t seed, Run& run, bool keeps_details,
              const gc::director::Selection& selection, const gc::director::HeapConfig& config, Bytes soft_max_heap)
      : recorder(run, keeps_details), heap(config, soft_max_heap, selection.make()), player(workload, seed, heap) {
    if (workload.is_detailed) heap.add_detail();
    heap.add_observer(recorder);
  }

  Seconds now() const { return heap.state().now; }

  Recorder recorder;
  model::HeapModel heap;
  Player player;
  double cores = 0;  ///< in its last turn
};

void require_room(const model::Machine& machine, Bytes resident, Seconds now) {
  const Bytes in_group = machine.container_limit - machine.container_usage;
  const Bytes room = machine.container_limit > 0_B ? in_group : machine.available;
  if (room > 0_B && resident > room)
    throw Error("at {:.1f} s the simulated heaps took {:.0f} MB of {:.0f}, and the kernel would have killed one",
                now.count(), resident.in_mib(), room.in_mib());
}

/// The one that is furthest behind goes next. One that has ended holds nothing.
void take_turns(std::list<SimulatedVm>& all, const std::optional<model::Machine>& machine, bool enforces_memory) {
  std::vector<SimulatedVm*> running;
  for (SimulatedVm& vm : all) running.push_back(&vm);
  const bool is_shared = all.size() > 1;
  while (std::erase_if(running, [](const SimulatedVm* vm) { return vm->player.is_done(); }), !running.empty()) {
    SimulatedVm& next = **std::ranges::min_element(running, {}, &SimulatedVm::now);
    Bytes others_resident;
    double others_cores = 0;
    for (const SimulatedVm* other : running) {
      if (other == &next) continue;
      others_resident += other->heap.resident();
      others_cores += other->cores;
    }
    if (machine) next.heap.set_neighbours(others_resident);

    const Seconds start = next.now();
    const Seconds cpu_before = next.heap.state().process_cpu;
    const ModelledClock clock(next.heap);
    next.player.play(is_shared ? kTurn : Seconds::max(), others_cores);
    if (next.now() > start) next.cores = (next.heap.state().process_cpu - cpu_before) / (next.now() - start);
    if (machine && enforces_memory) require_room(*machine, others_resident + next.heap.resident(), next.now());
  }
}

}  // namespace

Run Simulation::run(const Workload& workload, const gc::director::Selection& selection,
                    const gc::director::HeapConfig& config, Bytes soft_max_heap) const {
  return std::move(run_together({&workload, 1}, selection, config, soft_max_heap).front());
}

std::vector<Run> Simulation::run_together(std::span<const Workload> workloads, const gc::director::Selection& selection,
                                          const gc::director::HeapConfig& config, Bytes soft_max_heap) const {
  const std::optional<model::Machine>& machine = workloads.front().machine;
  const std::string& policy = selection.names.at(gc::director::Role::policy);
  std::vector<Run> runs(workloads.size());
  std::optional<gc::director::trace::Writer> writer;
  std::list<SimulatedVm> vms;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::string& name = workloads[i].name;
    runs[i] = {.name = runs.size() == 1 ? policy : fmt::format("{}: {}", i + 1, name),
               .simulated = name,
               .settings = fmt::format("{}, workload {}, seed {}, {} cores, -Xmx{}", describe(selection), name,
                                       seed + i, config.processors, support::size_text(config.max_heap))};
    vms.emplace_back(workloads[i], seed + i, runs[i], keeps_details, selection, config, soft_max_heap);
    if (machine) vms.back().heap.set_machine(*machine);
  }
  if (!trace.empty()) vms.front().heap.add_observer(writer.emplace(trace, selection, workloads.front().name));
  take_turns(vms, machine, enforces_memory);
  for (SimulatedVm& vm : vms) vm.recorder.finish();
  if (writer) writer->finish(vms.front().now());
  return runs;
}

}  // namespace lab
