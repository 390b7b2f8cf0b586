#include "vm/threads/safepoints.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "support/os_cpu.h"
#include "vm/threads/carrier.h"
#include "vm/vm.h"

namespace vm {
namespace {

using State = Carrier::State;

/// The bits of Thread::requests.
enum Request : std::uint32_t {
  kPause = 1 << 0,       ///< stop, until the requester lowers this bit
  kCatchUp = 1 << 1,     ///< a pause has ended: see Heap::catch_up
  kHandshake = 1 << 2,   ///< whoever lowers this bit runs the handshake's work
  kAskCarrier = 1 << 3,  ///< a fiber's only bit: its carrier may have some of the others
};

/// Held for the whole of a request, and to change the list.
std::mutex request_mutex;
std::vector<Carrier*> carriers;
const support::FunctionRef<void(Thread&)>* handshake_work = nullptr;
/// Changes only while every thread is held.
std::uint64_t pause_count = 0;

/// Only for sleeping and waking: the protocol itself is in Thread::state and Thread::requests.
std::mutex sleep_mutex;
std::condition_variable progressed;  ///< wakes the requester
std::condition_variable released;    ///< wakes the threads that it held
std::atomic<std::uint64_t> progress_count = 0;
std::size_t handshakes_left = 0;
std::vector<Carrier*> postponed;  ///< those whose stacks were not ready for the handshake's work

// Every access to `state` and `requests` is sequentially consistent. A thread writes its state and then reads its
// requests, the requester does the reverse, and one of the two must see the other.

bool try_change(Carrier& carrier, State from, State to) { return carrier.state.compare_exchange_strong(from, to); }

// A carrier that changes stacks writes `active` and then reads its requests, so the same goes for those two.
void raise(Carrier& carrier, Request request) {
  carrier.own.requests |= request;
  if (Thread* active = carrier.active; active != &carrier.own) active->requests = kAskCarrier;
}

void report_progress(std::size_t finished_handshakes = 0) {
  {
    const std::lock_guard lock(sleep_mutex);
    ++progress_count;
    handshakes_left -= finished_handshakes;
  }
  progressed.notify_one();
}

/// Most pauses are over sooner than a thread can fall asleep and be woken, so both sides spin a little first.
bool spin_until(support::FunctionRef<bool()> is_done) {
  constexpr std::chrono::microseconds kPatience{20};
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!is_done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    __builtin_ia32_pause();
  }
  return true;
}

/// Tries `step` again after each report of progress, until it returns true.
void repeat_until(support::FunctionRef<bool()> step) {
  for (;;) {
    const std::uint64_t seen = progress_count;
    if (step()) return;
    const auto has_progressed = [&] { return progress_count != seen; };
    if (spin_until(has_progressed)) continue;
    std::unique_lock lock(sleep_mutex);
    progressed.wait(lock, has_progressed);
  }
}

void wake_held_threads() {
  // Taking the mutex orders this after any sleeper's last look at its state.
  {
    const std::lock_guard lock(sleep_mutex);
  }
  released.notify_all();
}

void wait_until_running(Carrier& carrier) {
  const auto try_to_run = [&] {
    return !(carrier.own.requests & kPause) && try_change(carrier, State::stopped, State::running);
  };
  if (spin_until(try_to_run)) return;
  std::unique_lock lock(sleep_mutex);
  released.wait(lock, try_to_run);
}

/// On the thread itself, or while it is held.
void serve(Carrier& carrier) {
  const std::uint32_t requests = carrier.own.requests.fetch_and(~(kCatchUp | kHandshake));
  heap().catch_up(*carrier.active);
  if (!(requests & kHandshake)) return;
  if (carrier.watermark.has_stale_frames()) {
    const std::lock_guard lock(sleep_mutex);
    postponed.push_back(&carrier);
  } else {
    (*handshake_work)(*carrier.active);
  }
  report_progress(1);
}

/// Gives those for which the work has been postponed.
std::vector<Carrier*> shake_hands_with(const std::vector<Carrier*>& wanted) {
  {
    const std::lock_guard lock(sleep_mutex);
    handshakes_left = wanted.size();
  }
  for (Carrier* carrier : wanted) raise(*carrier, kHandshake);

  repeat_until([&] {
    for (Carrier* carrier : wanted) {
      if (!(carrier->own.requests & kHandshake) || !try_change(*carrier, State::stopped, State::held)) continue;
      serve(*carrier);
      carrier->state = State::stopped;
      wake_held_threads();
    }
    const std::lock_guard lock(sleep_mutex);
    return handshakes_left == 0;
  });
  return std::exchange(postponed, {});
}

void update_stale_frames(const std::vector<Carrier*>& wanted) {
  for (Carrier* carrier : wanted) carrier->watermark.help();
}

/// Gives how long it took.
std::chrono::nanoseconds hold_all() {
  const auto start = std::chrono::steady_clock::now();
  for (Carrier* carrier : carriers) raise(*carrier, kPause);
  for (Carrier* carrier : carriers) repeat_until([&] { return try_change(*carrier, State::stopped, State::held); });
  return std::chrono::steady_clock::now() - start;
}

void release_all() {
  for (Carrier* carrier : carriers) {
    carrier->own.requests = kCatchUp;
    carrier->state = State::stopped;
  }
  wake_held_threads();
}

gc::DelayKind kind_of_delay(std::uint32_t requests) {
  if (requests & kPause) return gc::DelayKind::pause;
  return requests & kCatchUp ? gc::DelayKind::stack : gc::DelayKind::handshake;
}

}  // namespace

void Thread::stop() {
  carrier->state = State::stopped;
  if (carrier->own.requests != 0) [[unlikely]]
    report_progress();
}

void Thread::resume() {
  const bool is_running = try_change(*carrier, State::stopped, State::running);
  if (!is_running || carrier->own.requests != 0) [[unlikely]]
    answer_requests(!is_running);
}

void Thread::answer_requests(bool is_held) {
  const support::Seconds start = support::uptime();
  // The collector may be serving a held thread's handshake, and have lowered that bit already.
  std::uint32_t answered = is_held ? carrier->own.requests | kHandshake : 0;
  if (is_held) wait_until_running(*carrier);
  if (this != &carrier->own) requests = 0;
  while (const std::uint32_t wanted = carrier->own.requests) {
    answered |= wanted;
    if (wanted & kPause) {
      stop();
      wait_until_running(*carrier);
    } else {
      serve(*carrier);
    }
  }
  // A compiler thread has no java.lang.Thread, and is no part of the program.
  if (answered != 0 && java_thread) heap().record_delay(*this, kind_of_delay(answered), start);
}

void Thread::hand_over_to(Thread& next) {
  static_cast<JavaMutator&>(next) = *this;
  for (const auto field : kRootFields) this->*field = nullptr;
  carrier->active = &next;
  if (&next != &carrier->own && carrier->own.requests != 0) next.requests = kAskCarrier;
}

std::chrono::nanoseconds pause_all(support::FunctionRef<void()> work) {
  const std::lock_guard lock(request_mutex);
  std::chrono::nanoseconds time_to_stop = hold_all();
  // A thread that woke late has only just begun on a deep stack. Each begins once, so this ends.
  while (std::ranges::any_of(carriers, [](const Carrier* each) { return each->watermark.has_stale_frames(); })) {
    release_all();
    update_stale_frames(carriers);
    time_to_stop = hold_all();
  }
  ++pause_count;
  work();
  release_all();
  return time_to_stop;
}

std::uint64_t pauses_so_far() { return pause_count; }

void for_each_paused_thread(support::FunctionRef<void(Thread&)> visit) {
  for (Carrier* carrier : carriers) visit(*carrier->active);
}

void handshake_all(support::FunctionRef<void(Thread&)> work) {
  const std::lock_guard lock(request_mutex);
  handshake_work = &work;
  update_stale_frames(carriers);
  // No pause comes between the two, so the second finds every stack ready.
  const std::vector<Carrier*> deep = shake_hands_with(carriers);
  update_stale_frames(deep);
  shake_hands_with(deep);
  handshake_work = nullptr;
}

void finish_stack_updates() {
  const std::lock_guard lock(request_mutex);
  update_stale_frames(carriers);
}

void finish_stack_update(Thread& thread, const Thread& stack) {
  if (!thread.carrier->watermark.guards(stack)) return;
  const support::Seconds start = support::uptime();
  thread.carrier->watermark.finish(stack);
  heap().record_delay(thread, gc::DelayKind::stack, start);
}

void enlist(Carrier& carrier) {
  const std::lock_guard lock(request_mutex);
  carrier.own.requests = 0;
  carriers.push_back(&carrier);
  heap().attach(carrier.own);
}

void delist(Carrier& carrier) {
  const std::lock_guard lock(request_mutex);
  heap().catch_up(carrier.own);
  heap().detach(carrier.own);
  std::erase(carriers, &carrier);
}

}  // namespace vm
