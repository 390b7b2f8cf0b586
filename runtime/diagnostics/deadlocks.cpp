#include "runtime/diagnostics/deadlocks.h"

#include <algorithm>
#include <unordered_map>

namespace runtime {
namespace {

using Samples = std::vector<ThreadSample>;

const ThreadSample* awaited_thread(const Samples& samples, const ThreadSample& waiter, bool only_monitors) {
  const bool wants_lock = waiter.status == vm::ThreadStatus::blocked || (!only_monitors && waiter.is_parked());
  return wants_lock && waiter.owner ? find_sample(samples, id_of(waiter.owner)) : nullptr;
}

std::vector<Deadlock> find_cycles(const Samples& samples, bool only_monitors) {
  std::vector<Deadlock> cycles;
  std::unordered_map<const ThreadSample*, const ThreadSample*> reached_from;
  for (const ThreadSample& start : samples) {
    if (reached_from.contains(&start)) continue;
    const ThreadSample* end = &start;
    while (end && reached_from.emplace(end, &start).second) end = awaited_thread(samples, *end, only_monitors);
    if (!end || reached_from[end] != &start) continue;
    Deadlock& cycle = cycles.emplace_back();
    const ThreadSample* member = end;
    do {
      cycle.push_back(*member);
      member = awaited_thread(samples, *member, only_monitors);
    } while (member != end);
  }
  return cycles;
}

bool has_not_moved(const Deadlock& cycle, const Samples& later) {
  return std::ranges::all_of(cycle, [&](const ThreadSample& then) {
    const ThreadSample* now = find_sample(later, then.id);
    return now && *now->owner == *then.owner && now->status == then.status &&
           now->blocked.count == then.blocked.count && now->waited.count == then.waited.count;
  });
}

}  // namespace

// Threads are sampled one by one, so a cycle may join waits that never overlapped. If three rounds find each thread in
// the same wait, then all were in it during the second, which saw the owners.
std::vector<Deadlock> find_deadlocks(vm::Thread& thread, bool only_monitors) {
  std::vector<Deadlock> cycles = find_cycles(sample_threads(thread, {}), only_monitors);
  for (int round = 2; round <= 3 && !cycles.empty(); ++round) {
    const Samples later = sample_threads(thread, {});
    std::erase_if(cycles, [&](const Deadlock& cycle) { return !has_not_moved(cycle, later); });
  }
  return cycles;
}

}  // namespace runtime
