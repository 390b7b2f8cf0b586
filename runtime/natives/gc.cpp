/// The natives of minivm.Gc.
#include "gc/heap.h"
#include "runtime/natives/table.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using support::in_nanoseconds;

/// Gc.Statistics asks for each of its fields by number.
std::int64_t read_figure(Thread& /*thread*/, std::int32_t figure) {
  const gc::HeapStatistics totals = heap().statistics();
  const gc::HeapUsage usage = heap().usage();
  switch (figure) {
    case 0: return totals.minor_collections;
    case 1: return totals.major_collections;
    case 2: return totals.stalls;
    case 3: return usage.used;
    case 4: return totals.peak_used;
    case 5: return usage.committed;
    case 6: return totals.target;
    case 7: return in_nanoseconds(totals.cpu_time);
    case 8: return in_nanoseconds(totals.pause_time);
    case 9: return in_nanoseconds(totals.longest_pause);
    default: return in_nanoseconds(totals.stall_time);
  }
}

std::int64_t read_soft_max(Thread& /*thread*/) { return heap().statistics().soft_max; }
void write_soft_max(Thread& /*thread*/, std::int64_t bytes) { heap().set_soft_max(bytes); }
void report_idle(Thread& /*thread*/) { heap().hint_idle(); }

const NativeTable gc_natives{"minivm/Gc",
                             {
                                 {"readFigure", native_entry<read_figure>},
                                 {"readSoftMax", native_entry<read_soft_max>},
                                 {"writeSoftMax", native_entry<write_soft_max>},
                                 {"reportIdle", native_entry<report_idle>},
                             }};

}  // namespace
}  // namespace runtime
