#include "runtime/diagnostics/thread_dump.h"

#include "runtime/diagnostics/deadlocks.h"
#include "runtime/management/synchronizers.h"
#include "support/os_cpu.h"
#include "support/version.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using namespace vm;

LibraryField<std::int32_t> priority{"java/lang/Thread$FieldHolder", "priority"};

const char* describe_status(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::sleeping: return "TIMED_WAITING (sleeping)";
    case ThreadStatus::waiting: return "WAITING (on object monitor)";
    case ThreadStatus::waiting_timed: return "TIMED_WAITING (on object monitor)";
    case ThreadStatus::parked: return "WAITING (parking)";
    case ThreadStatus::parked_timed: return "TIMED_WAITING (parking)";
    case ThreadStatus::blocked: return "BLOCKED (on object monitor)";
    case ThreadStatus::terminated: return "TERMINATED";
    default: return "RUNNABLE";
  }
}

std::string describe_thread(Thread& thread, Handle java_thread) {
  return fmt::format("\"{}\" #{}", to_utf8(thread, thread_name.get(thread, java_thread)), id_of(java_thread));
}

/// Objects move, so an address tells locks apart only within one dump, which is written between two safepoints.
std::string describe_lock(Handle object) {
  const bool is_mirror = class_class.is_instance(object);
  return fmt::format("<{:#018x}> (a {}{})", to_word(*object), object->klass().java_name(),
                     is_mirror ? " for " + class_of_mirror(object).java_name() : "");
}

std::string describe_wait(Thread& thread, const ThreadSample& sample) {
  const char* verb = sample.is_parked()                       ? "parking to wait for"
                     : sample.status == ThreadStatus::blocked ? "waiting to lock"
                                                              : "waiting on";
  return fmt::format("{} {}{}", verb, describe_lock(sample.blocker),
                     sample.owner ? " owned by " + describe_thread(thread, sample.owner) : "");
}

std::string describe_heading(Thread& thread, const ThreadSample& sample) {
  const std::string name = describe_thread(thread, sample.thread);
  if (sample.carrier) return fmt::format("{} virtual, mounted on {}", name, describe_thread(thread, sample.carrier));
  Object* fields = thread_holder.get(thread, sample.thread);
  return fmt::format("{} [{}] {}prio={} cpu={:.2f}ms allocated={}K nid={}", name, sample.os_id,
                     holder_daemon.get(fields) ? "daemon " : "", priority.get(fields),
                     double(cpu_time_of(sample.os_id)) / 1e6, sample.allocated >> 10, sample.os_id);
}

std::string describe_sample(Thread& thread, const ThreadSample& sample) {
  std::string text = fmt::format("{}\n   java.lang.Thread.State: {}\n", describe_heading(thread, sample),
                                 describe_status(sample.status));
  const auto list_monitors = [&](std::int32_t depth) {
    for (const ThreadSample::Monitor& monitor : sample.monitors)
      if (monitor.depth == depth) text += fmt::format("\t- locked {}\n", describe_lock(monitor.object));
  };
  for (std::size_t depth = 0; depth < sample.stack.size(); ++depth) {
    text += fmt::format("\tat {}\n", sample.stack[depth].describe());
    if (depth == 0 && sample.blocker) text += fmt::format("\t- {}\n", describe_wait(thread, sample));
    list_monitors(std::int32_t(depth));
  }
  list_monitors(-1);
  return text;
}

std::string describe_synchronizers(const std::vector<Handle>& held) {
  std::string text = "   Locked ownable synchronizers:\n";
  for (const Handle lock : held) text += fmt::format("\t- {}\n", describe_lock(lock));
  return text + (held.empty() ? "\t- None\n\n" : "\n");
}

}  // namespace

std::string thread_dump(Thread& thread, bool with_synchronizers) {
  const HandleScope scope(thread);
  const std::vector<Deadlock> deadlocks = find_deadlocks(thread, false);
  std::string text =
      fmt::format("Full thread dump minivm ({}, after {:.3f}s):\n\n", support::vm_version(), support::uptime().count());
  const std::vector<ThreadSample> samples =
      sample_threads(thread, {.with_stacks = true, .with_monitors = true, .with_references = with_synchronizers});
  SynchronizersByOwner synchronizers = with_synchronizers ? find_owned_synchronizers(thread) : SynchronizersByOwner();
  for (const ThreadSample& sample : samples) {
    text += describe_sample(thread, sample) + "\n";
    if (with_synchronizers) text += describe_synchronizers(synchronizers[sample.id]);
  }

  for (const Deadlock& deadlock : deadlocks) {
    text += "Found one Java-level deadlock:\n";
    for (const ThreadSample& member : deadlock)
      text += fmt::format("  {} is {}\n", describe_thread(thread, member.thread), describe_wait(thread, member));
    text += "\n";
  }
  return text + describe_heap_usage(heap().usage()) + "\n";
}

std::string describe_heap_usage(const gc::HeapUsage& usage) {
  return fmt::format("Heap: used {}M, capacity {}M, max capacity {}M\n", usage.used >> 20, usage.committed >> 20,
                     usage.max >> 20);
}

}  // namespace runtime
