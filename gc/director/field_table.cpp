// The name, unit and meaning of each field of the snapshot. docs/snapshot.md is made from this.
#include <utility>

#include "gc/director/fields.h"

namespace gc::director {
namespace {

using Type = Field::Type;
using Text = std::string_view;

/// Learns each field's type and offset from its place in a specimen.
class Table {
public:
  Table() {
    add_heap(specimen_);
    add_driver(specimen_);
    add_cpu(specimen_);
    within("config.", specimen_.config);
    within("machine.", specimen_.machine);
    within("young.", specimen_.young);
    derive("young.cost", Type::seconds, "s", kCostHelp, [](const Snapshot& s) -> Value { return s.young.cost(); });
    within("old.", specimen_.old);
    derive("old.cost", Type::seconds, "s", kCostHelp, [](const Snapshot& s) -> Value { return s.old.cost(); });
  }

  std::vector<Field> fields;

private:
  static constexpr Text kCostHelp = "A pessimistic estimate of one cycle's work, for one worker";

  void add_heap(const Snapshot& s) {
    place(
        "event", &s.event, Type::event, "text",
        "Why the policy is asked: tick, allocation_sample, large_allocation, idle_hint, stall, mark_end or cycle_end");
    place("event_generation", &s.event_generation, Type::generation, "text", "young or old, at mark_end and cycle_end");
    add("now", s.now, "Since the VM started");
    add("used", s.used, "In the pages of both generations");
    add("eden", s.eden, "Allocated since the last young cycle began");
    derive("live", Type::bytes, "bytes", "Found by the last marking of each generation",
           [](const Snapshot& s) -> Value { return s.live().as_double(); });
    add("committed", s.committed, "Heap memory that the process holds");
    add("last_commit", s.last_commit, "When that last grew");
    add("soft_max_heap", s.soft_max_heap, "SoftMaxHeapSize, which the program may change");
    add("target", s.target, "What the heap should stay under: the soft maximum, unless a sizing has set less");
    derive("free", Type::bytes, "bytes", "The target, less what is used and the headroom",
           [](const Snapshot& s) -> Value { return s.free_below(s.target).as_double(); });
    add("request", s.request, "The object's size, at large_allocation");
    add("allocated", s.allocated, "By the program so far");
    add("promoted", s.promoted, "To the old generation so far");
    add("allocation_rate.average", s.allocation_rate.average, "bytes/s", "Over the last 100 samples");
    add("allocation_rate.deviation", s.allocation_rate.deviation, "bytes/s", "Their standard deviation");
    add("allocation_rate.predicted", s.allocation_rate.predicted, "bytes/s", "Their trend, one sample ahead");
  }

  void add_driver(const Snapshot& s) {
    add("has_sizing", s.has_sizing, "-XX:HeapSizing replaces the policy's own");
    add("has_old_trigger", s.has_old_trigger, "-XX:OldTrigger replaces the policy's own");
    add("minor_busy", s.minor_busy, "A minor has been requested and has not finished");
    add("major_busy", s.major_busy, "Likewise a major");
    derive("can_start_minor", Type::boolean, "boolean", "A minor asked for now would start",
           [](const Snapshot& s) -> Value { return s.can_start_minor(); });
    derive("can_start_major", Type::boolean, "boolean", "Likewise a major",
           [](const Snapshot& s) -> Value { return s.can_start_major(); });
    add("warmup_majors", s.warmup_majors, "Majors of cause Warmup that have finished, at most 3");
    add("minors_since_major", s.minors_since_major, "Since the last major began");
    add("threads_stalled", s.threads_stalled, "Threads that wait for memory");
    add("stalled_for_old", s.stalled_for_old, "One of them has seen a minor fail, and waits for a major");
    add("stall_time", s.stall_time, "So far, with at least one thread waiting for memory");
    add("paced_time", s.paced_time, "So far, with at least one thread held back by a decision's pace");
    add("pause_time", s.pause_time, "So far, with all threads stopped");
  }

  void add_cpu(const Snapshot& s) {
    add("process_cpu", s.process_cpu, "CPU time of the whole process so far");
    add("gc_cpu", s.gc_cpu, "The collector's part of that");
    add("jit_cpu", s.jit_cpu, "The compiler's part");
    add("idle_cores", s.idle_cores, "cores", "Over the last ZOpportunisticDelta, by ZOpportunisticCpuSource");
  }

  void add_members(const HeapConfig& config) {
    add("processors", config.processors, "That the VM may use");
    add("concurrent_workers", config.concurrent_workers, "ConcGCThreads");
    add("young_workers", config.young_workers, "ZYoungGCThreads");
    add("old_workers", config.old_workers, "ZOldGCThreads");
    add("min_heap", config.min_heap, "Never given back (-Xms)");
    add("initial_heap", config.initial_heap, "Committed at the start (-Xms)");
    add("max_heap", config.max_heap, "-Xmx");
    derive("page_size", Type::bytes, "bytes", "The unit in which the heap is claimed and freed",
           [](const Snapshot&) -> Value { return kPageSize.as_double(); });
    derive("headroom", Type::bytes, "bytes", "What ZGC's rules keep free for relocation",
           [](const Snapshot& s) -> Value { return s.config.headroom().as_double(); });
  }

  void add_members(const support::MachineState& machine) {
    add("cpu_source", machine.cpu_source, "process, cgroup, schedstat or system");
    add("cpu_capacity", machine.cpu_capacity, "cores", "That the source watches");
    add("cpu_busy", machine.cpu_busy, "How long they have been busy, since some fixed moment");
    add("load_average", machine.load_average, "tasks",
        "Over a minute. This and the rest are read twice a second, and are 0 if unknown");
    add("cpu_pressure", machine.cpu_pressure, "0 to 1", "The share of the last 10 s in which a task waited for a core");
    add("cpu_quota", machine.cpu_quota, "cores", "Of the control group");
    add("throttled", machine.throttled, "By that quota so far");
    add("resident", machine.resident, "The process's resident memory");
    add("memory_total", machine.memory_total, "The machine's, or the control group's limit if that is less");
    add("memory_available", machine.memory_available, "On the machine, without swapping");
    add("container_limit", machine.container_limit, "The control group's memory limit");
    add("container_usage", machine.container_usage, "What counts against that limit, without inactive file cache");
  }

  void add_members(const GenerationSnapshot& generation) {
    add("used", generation.used, "In its pages");
    add("running", generation.running, "One of its cycles is under way");
    add("active_workers", generation.active_workers, "Of that cycle, or 0");
    add("cycles_finished", generation.cycles_finished, "So far");
    add("since", generation.since, "Since its last cycle ended, or the VM started");
    add("last_workers", generation.last_workers, "count", "The mean over its last cycle's tasks");
    within("work_so_far.", generation.work_so_far);
    within("last_mark.", generation.last_mark);
    within("last_cycle.", generation.last_cycle);
    within("serial_time.", generation.serial_time, "s", "Decaying mean of a cycle's time outside worker tasks");
    within("parallel_time.", generation.parallel_time, "s", "Decaying mean of its task times, each times its workers");
    within("cpu_time.", generation.cpu_time, "s", "Decaying mean of a cycle's CPU time");
    within("reclaimed.", generation.reclaimed, "bytes", "Decaying mean of what a cycle reclaims");
    within("interval.", generation.interval, "s", "Decaying mean of the time between the ends of cycles");
  }

  void add_members(const WorkTimes& work) {
    add("serial", work.serial, "Outside worker tasks");
    add("in_tasks", work.in_tasks, "Inside worker tasks");
    add("parallel", work.parallel, "Each task's time multiplied by its workers");
  }

  void add_members(const MarkResult& mark) {
    add("live", mark.live, "Marked");
    add("garbage", mark.garbage, "Unmarked, in the pages that were marked");
    add("allocated_during_marking", mark.allocated_during_marking, "By the program meanwhile");
    for (int age = 0; age < kAges; ++age)
      add("live_by_age." + std::to_string(age), mark.live_by_age[age], "Young only. Eden is age 0, the oldest 15");
  }

  void add_members(const Cycle& cycle) {
    place("collection", &cycle.collection, Type::collection, "text", "What it was part of: minor, major, or none yet");
    add("cause", cycle.cause, "Of that collection");
    add("is_full", cycle.is_full, "That collection promoted everything first");
    add("start_time", cycle.start, "When it began");
    add("mark_end_time", cycle.mark_end, "When its marking ended");
    add("end_time", cycle.end, "When it ended");
    add("used_at_start", cycle.used_at_start, "By its generation");
    add("used_at_end", cycle.used_at_end, "Likewise");
    add("heap_used_at_start", cycle.heap_used_at_start, "By both generations");
    add("heap_used_at_end", cycle.heap_used_at_end, "Likewise");
    add("allocated", cycle.allocated, "By the program meanwhile");
    add("reclaimed", cycle.result.reclaimed, "Pages freed, less what was copied and promoted out of them");
    add("promoted", cycle.result.promoted, "To the old generation");
    add("references_discovered", cycle.result.references_discovered, "Of every kind, `@weak` fields too");
    add("references_cleared", cycle.result.references_cleared, "Of those");
    add("gc_cpu", cycle.gc_cpu, "The collector's CPU time; an old cycle's leaves out the minors during it");
    add("pause_time", cycle.pause_time, "With all threads stopped");
    add("stall_time", cycle.stall_time, "With at least one thread stalled, plus that with one paced");
    within("work.", cycle.result.work);
    within("references.", cycle.result.references);
  }

  void add_members(const ReferenceWork& work) {
    add("time", work.time, "Of the phase Concurrent Process Non-Strong");
    add("native", work.native, "In the generation's lists outside the heap");
    const ReferenceWork::OfKind* counts = work.by_kind.data();
    for (const Text kind : {"soft.", "weak.", "final.", "phantom.", "field."}) within(kind, *counts++);
  }

  void add_members(const ReferenceWork::OfKind& counts) {
    add("discovered", counts.discovered, "Met by the marker before their objects were marked");
    add("cleared", counts.cleared, "Of those");
    add("enqueued", counts.enqueued, "Handed to the Reference Handler thread");
  }

  void add_members(const DecayingSeries& series, Text unit, Text help) {
    add("mean", series.mean, unit, help);
    add("variance", series.variance, "squared", "Of the same");
    add("count", series.count, "Samples so far");
  }

  void within(Text prefix, const auto&... group) {
    const std::string outer = std::exchange(prefix_, prefix_ + std::string(prefix));
    add_members(group...);
    prefix_ = outer;
  }

  void add(Text name, const bool& member, Text help) { place(name, &member, Type::boolean, "boolean", help); }
  void add(Text name, const int& member, Text help) { place(name, &member, Type::count, "count", help); }
  void add(Text name, const Bytes& member, Text help) { place(name, &member, Type::bytes, "bytes", help); }
  void add(Text name, const Seconds& member, Text help) { place(name, &member, Type::seconds, "s", help); }
  void add(Text name, const std::string& member, Text help) { place(name, &member, Type::text, "text", help); }
  void add(Text name, const double& member, Text unit, Text help) { place(name, &member, Type::number, unit, help); }

  [[gnu::noinline]] void place(Text name, const void* member, Type type, Text unit, Text help) {
    const std::size_t offset = static_cast<const char*>(member) - reinterpret_cast<const char*>(&specimen_);
    fields.push_back({prefix_ + std::string(name), type, unit, help, offset});
  }

  void derive(Text name, Type type, Text unit, Text help, Value (*function)(const Snapshot&)) {
    fields.push_back({prefix_ + std::string(name), type, unit, help, 0, function});
  }

  Snapshot specimen_;
  std::string prefix_;
};

}  // namespace

std::span<const Field> all_fields() {
  static const Table& table = *new Table;  // never destroyed: the director's thread may outlive main
  return table.fields;
}

}  // namespace gc::director
