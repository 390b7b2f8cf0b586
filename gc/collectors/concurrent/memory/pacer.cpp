#include "gc/collectors/concurrent/memory/pacer.h"

#include <utility>

#include "support/os_cpu.h"

namespace gc::concurrent {
namespace {

constexpr support::Seconds kShortestWait = std::chrono::milliseconds(1);
/// Debt beyond this is forgiven.
constexpr support::Seconds kLongestWait = std::chrono::milliseconds(10);
constexpr std::size_t kTakenForEachWait = 64 << 10;

}  // namespace

void Pacer::set_pace(std::optional<support::Bytes> per_second) {
  if (!per_second && pace_.load(std::memory_order_relaxed) == 0) return;  // the director's calls come one at a time
  const std::lock_guard lock(mutex_);
  pace_.store(per_second ? per_second->as_double() : 0, std::memory_order_relaxed);
  if (per_second) return;
  due_ = {};
  ++spell_;
  takers_in_spell_ = 0;
  lapsed_.notify_all();
}

void Pacer::charge_at(double pace, Mutator& mutator, std::size_t size) {
  const support::Seconds now = support::uptime();
  const auto advance = [&](support::Seconds& clock, double speed) {
    return clock = std::min(std::max(clock, now) + support::Seconds(double(size) / speed), now + kLongestWait);
  };
  PacedState& state = *static_cast<PacedState*>(mutator.state);
  std::unique_lock lock(mutex_);
  if (std::exchange(state.spell, spell_) != spell_) {
    ++takers_in_spell_;
    state.due = {};
  }
  const support::Seconds due = std::min(advance(due_, pace), advance(state.due, pace / takers_in_spell_));
  lock.unlock();

  state.unpaid += size;
  // Relocation waits for critical sections, so a wait inside one would hold up the collector too.
  if (due - now <= kShortestWait || state.unpaid < kTakenForEachWait || state.critical_depth > 0) return;
  state.unpaid = 0;
  delays_.block(mutator, DelayKind::pacing_stall, [&] { wait_until(due); });
}

void Pacer::wait_until(support::Seconds due) {
  std::unique_lock lock(mutex_);
  const support::Seconds now = support::uptime();
  if (waiting_++ == 0) waiting_since_ = now;
  lapsed_.wait_for(lock, due - now, [&] { return pace_.load(std::memory_order_relaxed) == 0; });
  if (--waiting_ == 0) earlier_time_ += support::uptime() - waiting_since_;
}

support::Seconds Pacer::time() const {
  const std::lock_guard lock(mutex_);
  return waiting_ > 0 ? earlier_time_ + (support::uptime() - waiting_since_) : earlier_time_;
}

}  // namespace gc::concurrent
