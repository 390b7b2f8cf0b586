#include "vm/threads/monitors.h"

#include <array>
#include <utility>

#include "gc/root_set.h"
#include "support/fatal.h"
#include "vm/execution/exceptions.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitor.h"
#include "vm/threads/waiting.h"
#include "vm/vm.h"

namespace vm {
namespace {

constexpr std::uint32_t kDepthUnit = 1 << kLockStateBits;
constexpr std::uint32_t kDepthMask = (1 << kLockOwnerShift) - kDepthUnit;

std::uint32_t state_of(std::uint32_t word) { return word & kLockStateMask; }
std::uint32_t payload_of(std::uint32_t word) { return word >> kLockStateBits; }
/// A thread's lock token, if the word is thin.
std::uint32_t thin_owner(std::uint32_t word) { return word & ~kDepthMask; }

/// All monitors, by the number that a lock word has room for.
class MonitorTable {
public:
  Monitor& operator[](std::uint32_t index) { return chunks_[index / kChunkSize][index % kChunkSize]; }

  std::uint32_t add(Thread& thread, Object* object) {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) {
      support::check(size_ < kChunkSize * chunks_.size(), "the table of monitors has room");
      if (size_ % kChunkSize == 0) chunks_[size_ / kChunkSize] = new Monitor[kChunkSize];
      free_.push_back(size_++);
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    (*this)[index].object = roots_.add(thread, address_of(object));
    return index;
  }

  void remove(Thread& thread, std::uint32_t index) {
    const std::lock_guard lock(mutex_);
    roots_.remove(thread, std::exchange((*this)[index].object, nullptr));
    free_.push_back(index);
  }

  void purge() {
    const std::lock_guard lock(mutex_);
    for (std::uint32_t index = 0; index < size_; ++index) {
      gc::Slot*& object = (*this)[index].object;
      if (!object || !gc::is_null(*object)) continue;
      roots_.remove_weak(std::exchange(object, nullptr));
      free_.push_back(index);
    }
  }

private:
  static constexpr std::uint32_t kChunkSize = 1 << 10;

  std::mutex mutex_;
  gc::RootSet roots_{heap(), gc::Strength::final_or_phantom};
  std::array<Monitor*, 1 << 18> chunks_;  ///< only the first size_ / kChunkSize are set, or take up memory
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> free_;
};

MonitorTable& monitors() {
  static auto& table = *new MonitorTable;
  return table;
}

// Lock words change by sequentially consistent compare-and-swap, which costs no more than acquire or release on x86.

Monitor& inflate(Thread& thread, Object* object) {
  std::uint32_t word = object->lock_word;
  if (state_of(word) == kInflated) return monitors()[payload_of(word)];

  const std::uint32_t index = monitors().add(thread, object);
  Monitor& monitor = monitors()[index];
  do {
    if (state_of(word) == kThin) {
      monitor.reset(thin_owner(word), (word & kDepthMask) / kDepthUnit, 0);
    } else {
      monitor.reset(0, 0, payload_of(word));
    }
    if (object->lock_word.compare_exchange_strong(word, index << kLockStateBits | kInflated)) return monitor;
  } while (state_of(word) != kInflated);
  monitors().remove(thread, index);
  return monitors()[payload_of(word)];
}

/// Lets a thread dump show the monitor.
class Awaiting {
public:
  Awaiting(Thread& thread, Handle object) : thread_(thread) { thread_.awaited = object.slot(); }
  ~Awaiting() { thread_.awaited = nullptr; }

private:
  Thread& thread_;
};

/// Not zero, and fits a lock word.
std::uint32_t new_hash(Thread& thread) {
  // Marsaglia's xorshift. Every seed is fixed, so a program with one thread sees the same hashes in every run.
  std::uint32_t& state = thread.hash_state;
  if (state == 0) state = thread.lock_token * 0x9e3779b9U;
  do {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  } while (payload_of(state) == 0);
  return payload_of(state);
}

}  // namespace

bool try_monitor_enter(Thread& thread, Object* object) {
  std::uint32_t word = kUnlocked;
  if (object->lock_word.compare_exchange_strong(word, thread.lock_token)) return true;
  if (state_of(word) == kInflated) return monitors()[payload_of(word)].try_enter(thread);
  return thin_owner(word) == thread.lock_token && (word & kDepthMask) != kDepthMask &&
         object->lock_word.compare_exchange_strong(word, word + kDepthUnit);
}

bool try_monitor_exit(Thread& thread, Object* object) {
  std::uint32_t word = object->lock_word;
  // The swap fails only if a contender has just inflated the lock.
  if (thin_owner(word) == thread.lock_token &&
      object->lock_word.compare_exchange_strong(word, word & kDepthMask ? word - kDepthUnit : kUnlocked))
    return true;
  if (state_of(word) != kInflated) return false;
  Monitor& monitor = monitors()[payload_of(word)];
  if (!monitor.is_owned_by(thread)) return false;
  monitor.exit(thread);
  return true;
}

void monitor_enter(Thread& thread, Handle object) {
  if (try_monitor_enter(thread, *object)) return;
  const Awaiting awaiting(thread, object);
  inflate(thread, *object).enter(thread);
}

void throw_not_owner(Thread& thread) {
  throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
}

void monitor_exit(Thread& thread, Handle object) {
  if (!try_monitor_exit(thread, *object)) throw_not_owner(thread);
}

void monitor_wait(Thread& thread, Handle object, Deadline deadline) {
  if (!holds_lock(thread, *object)) throw_not_owner(thread);
  throw_if_interrupted(thread);
  const Awaiting awaiting(thread, object);
  // A thread that is both notified and interrupted returns normally, so that the notification is not lost.
  if (!inflate(thread, *object).wait(thread, deadline)) throw_if_interrupted(thread);
}

void monitor_notify(Thread& thread, Handle object, bool all) {
  if (!holds_lock(thread, *object)) throw_not_owner(thread);
  const std::uint32_t word = object->lock_word;
  if (state_of(word) == kInflated) monitors()[payload_of(word)].notify(thread, all);
}

bool holds_lock(Thread& thread, Object* object) { return lock_owner(object) == thread.lock_token; }

std::uint32_t lock_owner(Object* object) {
  const std::uint32_t word = object->lock_word;
  if (state_of(word) == kInflated) return monitors()[payload_of(word)].owner();
  return state_of(word) == kThin ? thin_owner(word) : 0;
}

std::int32_t identity_hash(Thread& thread, Object* object) {
  std::uint32_t word = object->lock_word;
  if (word == kUnlocked) {
    const std::uint32_t hashed = new_hash(thread) << kLockStateBits;
    if (object->lock_word.compare_exchange_strong(word, hashed)) word = hashed;
  }
  if (state_of(word) == kUnlocked) return static_cast<std::int32_t>(payload_of(word));

  Monitor& monitor = inflate(thread, object);
  std::uint32_t none = 0;
  if (monitor.hash == none) monitor.hash.compare_exchange_strong(none, new_hash(thread));
  return static_cast<std::int32_t>(monitor.hash);
}

void purge_monitors() { monitors().purge(); }

Synchronized::Synchronized(Thread& thread, Handle object) : thread_(thread), object_(object) {
  const Pinned pinned(thread_);
  if (object_) monitor_enter(thread_, object_);
}

Synchronized::~Synchronized() {
  if (object_) try_monitor_exit(thread_, *object_);
}

}  // namespace vm
