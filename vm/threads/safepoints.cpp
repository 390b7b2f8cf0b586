#include "vm/threads/safepoints.h"

#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "support/os_cpu.h"
#include "vm/vm.h"

namespace vm {
namespace {

using State = Thread::State;

/// The bits of Thread::requests.
enum Request : std::uint32_t {
  kPause = 1 << 0,       ///< stop, until the requester lowers this bit
  kCatchUp = 1 << 1,     ///< a pause has ended: see Heap::catch_up
  kHandshake = 1 << 2,   ///< whoever lowers this bit runs the handshake's work
  kAskCarrier = 1 << 3,  ///< a fiber's only bit: its carrier may have some of the others
};

/// Held for the whole of a request, and to change the list.
std::mutex request_mutex;
std::vector<Thread*> threads;
const support::FunctionRef<void(Thread&)>* handshake_work = nullptr;

/// Only for sleeping and waking: the protocol itself is in Thread::state and Thread::requests.
std::mutex sleep_mutex;
std::condition_variable progressed;  ///< wakes the requester
std::condition_variable released;    ///< wakes the threads that it held
std::uint64_t progress_count = 0;
std::size_t handshakes_left = 0;

// Every access to `state` and `requests` is sequentially consistent. A thread writes its state and then reads its
// requests, the requester does the reverse, and one of the two must see the other.

bool try_change(Thread& thread, State from, State to) { return thread.state.compare_exchange_strong(from, to); }

// A carrier that changes stacks writes `active` and then reads its requests, so the same goes for those two.
void raise(Thread& carrier, Request request) {
  carrier.requests |= request;
  if (Thread* active = carrier.active; active != &carrier) active->requests = kAskCarrier;
}

void report_progress(std::size_t finished_handshakes = 0) {
  {
    const std::lock_guard lock(sleep_mutex);
    ++progress_count;
    handshakes_left -= finished_handshakes;
  }
  progressed.notify_one();
}

/// Tries `step` again after each report of progress, until it returns true.
void repeat_until(support::FunctionRef<bool()> step) {
  std::unique_lock lock(sleep_mutex);
  for (;;) {
    const std::uint64_t seen = progress_count;
    lock.unlock();
    if (step()) return;
    lock.lock();
    progressed.wait(lock, [&] { return progress_count != seen; });
  }
}

void wake_held_threads() {
  // Taking the mutex orders this after any sleeper's last look at its state.
  {
    const std::lock_guard lock(sleep_mutex);
  }
  released.notify_all();
}

void wait_until_running(Thread& thread) {
  std::unique_lock lock(sleep_mutex);
  released.wait(lock,
                [&] { return !(thread.requests & kPause) && try_change(thread, State::stopped, State::running); });
}

/// On the thread itself, or while it is held.
void serve(Thread& thread) {
  const std::uint32_t requests = thread.requests.fetch_and(~(kCatchUp | kHandshake));
  heap().catch_up(*thread.active);
  if (requests & kHandshake) {
    (*handshake_work)(*thread.active);
    report_progress(1);
  }
}

gc::DelayKind kind_of_delay(std::uint32_t requests) {
  if (requests & kPause) return gc::DelayKind::pause;
  return requests & kCatchUp ? gc::DelayKind::stack : gc::DelayKind::handshake;
}

}  // namespace

void Thread::stop() {
  carrier->state = State::stopped;
  if (carrier->requests != 0) [[unlikely]]
    report_progress();
}

void Thread::resume() {
  const bool is_running = try_change(*carrier, State::stopped, State::running);
  if (!is_running || carrier->requests != 0) [[unlikely]]
    answer_requests(!is_running);
}

void Thread::answer_requests(bool is_held) {
  const support::Seconds start = support::uptime();
  // The collector may be serving a held thread's handshake, and have lowered that bit already.
  std::uint32_t answered = is_held ? carrier->requests | kHandshake : 0;
  if (is_held) wait_until_running(*carrier);
  if (carrier != this) requests = 0;
  while (const std::uint32_t wanted = carrier->requests) {
    answered |= wanted;
    if (wanted & kPause) {
      stop();
      wait_until_running(*carrier);
    } else {
      serve(*carrier);
    }
  }
  // The compiler's thread has no java.lang.Thread, and is no part of the program.
  if (answered != 0 && java_thread) heap().record_delay(*this, kind_of_delay(answered), start);
}

void Thread::hand_over_to(Thread& next) {
  static_cast<gc::Mutator&>(next) = *this;
  for (const auto field : kRootFields) next.*field = std::exchange(this->*field, nullptr);
  next.hash_state = hash_state;
  next.carrier = carrier;
  carrier->active = &next;
  if (&next != carrier && carrier->requests != 0) next.requests = kAskCarrier;
}

std::chrono::nanoseconds pause_all(support::FunctionRef<void()> work) {
  const std::lock_guard lock(request_mutex);
  const auto start = std::chrono::steady_clock::now();
  for (Thread* thread : threads) raise(*thread, kPause);
  for (Thread* thread : threads) repeat_until([&] { return try_change(*thread, State::stopped, State::held); });
  const auto time_to_stop = std::chrono::steady_clock::now() - start;

  work();

  for (Thread* thread : threads) {
    thread->requests = kCatchUp;
    thread->state = State::stopped;
  }
  wake_held_threads();
  return time_to_stop;
}

void for_each_paused_thread(support::FunctionRef<void(Thread&)> visit) {
  for (Thread* thread : threads) visit(*thread->active);
}

void handshake_all(support::FunctionRef<void(Thread&)> work) {
  const std::lock_guard lock(request_mutex);
  handshake_work = &work;
  {
    const std::lock_guard sleep_lock(sleep_mutex);
    handshakes_left = threads.size();
  }
  for (Thread* thread : threads) raise(*thread, kHandshake);

  repeat_until([] {
    for (Thread* thread : threads) {
      if (!(thread->requests & kHandshake) || !try_change(*thread, State::stopped, State::held)) continue;
      serve(*thread);
      thread->state = State::stopped;
      wake_held_threads();
    }
    const std::lock_guard sleep_lock(sleep_mutex);
    return handshakes_left == 0;
  });
  handshake_work = nullptr;
}

void enlist(Thread& thread) {
  const std::lock_guard lock(request_mutex);
  thread.requests = 0;
  threads.push_back(&thread);
  heap().attach(thread);
}

void delist(Thread& thread) {
  const std::lock_guard lock(request_mutex);
  heap().catch_up(thread);
  heap().detach(thread);
  std::erase(threads, &thread);
}

}  // namespace vm
