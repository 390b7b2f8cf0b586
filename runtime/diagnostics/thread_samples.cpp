#include "runtime/diagnostics/thread_samples.h"

#include <algorithm>
#include <ctime>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "gc/root_set.h"
#include "vm/execution/backtrace.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/monitors.h"
#include "vm/threads/safepoints.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using namespace vm;

constexpr std::string_view kSynchronizer = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
LibraryClass synchronizer_class{kSynchronizer};
LibraryField<Object*> exclusive_owner{kSynchronizer, "exclusiveOwnerThread"};
LibraryField<std::int64_t> thread_id{"java/lang/Thread", "tid"};
LibraryField<Object*> park_blocker{"java/lang/Thread", "parkBlocker"};

/// Objects travel from the sampled thread to the one that asked through these roots.
gc::RootSet& objects_in_transit() {
  static auto& roots = *new gc::RootSet(heap(), "thread samples", gc::Strength::strong);
  return roots;
}

class Sampler {
public:
  explicit Sampler(const SampleRequest& request) : request_(request) {}

  /// In the handshake.
  void visit(Thread& active) {
    if (!active.carrier_thread || !active.carrier->announced) return;
    const std::lock_guard lock(mutex_);
    Thread* mounted = &active;
    while (mounted && !mounted->is_virtual) mounted = mounted->parent;
    // For a moment after it mounts, a virtual thread is not yet the current one.
    if (mounted && active.java_thread != active.carrier_thread) take(active, active.java_thread, active);
    take(active, active.carrier_thread, mounted ? *mounted->parent : active);
  }

  std::vector<ThreadSample> finish(Thread& thread) {
    for (const auto& [root, destination] : in_transit_) {
      const Handle object(thread, load(thread, *root));
      if (destination) *destination = object;
      objects_in_transit().remove(thread, root);
    }
    for (const auto& [waiter, token] : owner_tokens_)
      if (const auto owner = by_token_.find(token); owner != by_token_.end() && owner->second != waiter)
        link(*waiter, *owner->second);

    std::vector<ThreadSample> wanted;
    for (ThreadSample& sample : samples_)
      if (is_wanted(sample.id)) wanted.push_back(std::move(sample));
    std::ranges::sort(wanted, {}, &ThreadSample::id);
    return wanted;
  }

  bool is_wanted(std::int64_t id) const { return !request_.ids || request_.ids->contains(id); }

private:
  /// Every thread gets a sample, since any may own what a wanted one waits for.
  void take(Thread& active, Object* java_thread, Thread& stack) {
    ThreadSample& sample = samples_.emplace_back(ThreadSample{.id = id_of(java_thread)});
    send(active, java_thread, &sample.thread);
    by_token_[stack.lock_token] = &sample;
    if (!is_wanted(sample.id)) return;

    if (java_thread != active.carrier_thread) send(active, active.carrier_thread, &sample.carrier);
    sample.os_id = active.carrier->os_id;
    sample.status = status_of(active, active.carrier_thread);
    sample.is_in_native_code = active.top_frame && active.top_frame->method && active.top_frame->method->native_binding;
    sample.blocked = active.carrier->blocked;
    sample.waited = active.carrier->waited;
    sample.allocated = gc::Heap::allocated_by(active);
    take_blocker(active, java_thread, stack, sample);
    if (request_.with_stacks) take_stack(active, stack, sample);
    if (request_.with_references)
      visit_roots(active, [&](gc::Address& root) { send(active, object_at(root)); }, [](gc::Slot&) {});
  }

  void take_blocker(Thread& active, Object* java_thread, Thread& stack, ThreadSample& sample) {
    if (sample.is_parked()) {
      Object* blocker = park_blocker.get(active, java_thread);
      send(active, blocker, &sample.blocker);
      send(active, synchronizer_owner(active, blocker), &sample.owner);
    } else if (stack.awaited && sample.status != ThreadStatus::runnable) {
      send(active, *stack.awaited, &sample.blocker);
      owner_tokens_.emplace_back(&sample, lock_owner(*stack.awaited));
    }
  }

  void take_stack(Thread& active, Thread& stack, ThreadSample& sample) {
    sample.stack = visible_activations(stack);
    for (const Activation activation : sample.stack)
      if (request_.with_references || !activation.method->holder->is_permanent())
        send(active, mirror_of(active, *activation.method->holder));
    if (!request_.with_monitors) return;
    const std::vector<HeldLock> locks = held_locks(active, stack);
    sample.monitors.resize(locks.size());
    for (std::size_t i = 0; i < locks.size(); ++i) {
      sample.monitors[i].depth = locks[i].depth < sample.stack.size() ? std::int32_t(locks[i].depth) : -1;
      send(active, locks[i].object, &sample.monitors[i].object);
    }
  }

  void send(Thread& active, Object* object, Handle* destination = nullptr) {
    if (object) in_transit_.emplace_back(objects_in_transit().add(active, address_of(object)), destination);
  }

  /// A lock that somebody wants is known to be held even where the owner's frames do not show it.
  void link(ThreadSample& waiter, ThreadSample& owner) const {
    waiter.owner = owner.thread;
    const auto is_awaited = [&](const ThreadSample::Monitor& held) { return *held.object == *waiter.blocker; };
    if (request_.with_monitors && std::ranges::none_of(owner.monitors, is_awaited))
      owner.monitors.push_back({waiter.blocker, -1});
  }

  const SampleRequest& request_;
  std::mutex mutex_;
  std::deque<ThreadSample> samples_;
  std::unordered_map<std::uint32_t, ThreadSample*> by_token_;
  std::vector<std::pair<ThreadSample*, std::uint32_t>> owner_tokens_;
  std::vector<std::pair<gc::Slot*, Handle*>> in_transit_;
};

}  // namespace

std::vector<ThreadSample> sample_threads(Thread& thread, const SampleRequest& request) {
  const std::vector<Handle> live = list_live_threads(thread);
  Sampler sampler(request);
  {
    const Stopped stopped(thread);
    handshake_all([&](Thread& active) { sampler.visit(active); });
  }
  std::vector<ThreadSample> samples = sampler.finish(thread);

  // A thread that has been started may have no OS thread to answer yet.
  for (const Handle java_thread : live) {
    const std::int64_t id = id_of(java_thread);
    if (sampler.is_wanted(id) && carrier_of(*java_thread) && !find_sample(samples, id))
      samples.insert(std::ranges::lower_bound(samples, id, {}, &ThreadSample::id), {.thread = java_thread, .id = id});
  }
  return samples;
}

const ThreadSample* find_sample(const std::vector<ThreadSample>& samples, std::int64_t id) {
  const auto found = std::ranges::lower_bound(samples, id, {}, &ThreadSample::id);
  return found != samples.end() && found->id == id ? &*found : nullptr;
}

std::int64_t id_of(Ref java_thread) { return thread_id.get(java_thread); }

Object* synchronizer_owner(Thread& thread, Object* object) {
  return object && synchronizer_class.is_instance(object) ? exclusive_owner.get(thread, object) : nullptr;
}

std::int64_t cpu_time_of(std::int32_t os_id, bool only_user_time) {
  if (os_id == 0) return 0;
  // How Linux numbers a thread's clocks: see MAKE_THREAD_CPUCLOCK in its posix-timers.h.
  constexpr std::uint32_t kPerThread = 4, kUserTime = 1, kAllTime = 2;
  const auto clock =
      static_cast<clockid_t>(~std::uint32_t(os_id) << 3 | kPerThread | (only_user_time ? kUserTime : kAllTime));
  timespec time{};
  return clock_gettime(clock, &time) == 0 ? time.tv_sec * std::nano::den + time.tv_nsec : -1;
}

}  // namespace runtime
