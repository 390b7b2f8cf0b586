#include "vm/threads/monitors.h"

#include <thread>

#include "support/fatal.h"
#include "vm/execution/exceptions.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitor_table.h"
#include "vm/threads/waiting.h"

namespace vm {
namespace {

/// Threads' tokens are numbered from 1.
constexpr std::uint32_t kOrphanToken = kThin;

/// For the owner of a lock that is inflated, or that must be. Its entry keeps the monitor in use.
Monitor& owned_monitor(Thread& thread, Object* object) {
  Monitor& monitor = *use_monitor_of(thread, object);
  end_use(thread, monitor);
  return monitor;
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
  } while (lock_payload(state) == 0);
  return lock_payload(state);
}

// Relaxed is enough for a displaced hash: the swap of the lock word publishes it, and once the owner has seen the place
// empty nobody else will touch it.

bool try_lock_hashed(Thread& thread, Object* object, std::uint32_t word) {
  std::atomic<std::uint32_t>& place = displaced_hash_of(thread.lock_token);
  if (place.load(std::memory_order_relaxed) != 0) return try_inflate(thread, object, word);
  place.store(lock_payload(word), std::memory_order_relaxed);
  if (object->lock_word.compare_exchange_strong(word, thread.lock_token | kHashIsDisplaced)) return true;
  place.store(0, std::memory_order_relaxed);
  return false;
}

/// Fails only if a contender has just inflated the lock, and then leaves its word in `word`.
bool try_unlock_thin(Object* object, std::uint32_t& word) {
  if (word & kLockDepthMask) return object->lock_word.compare_exchange_strong(word, word - kLockDepthUnit);
  if (!(word & kHashIsDisplaced)) return object->lock_word.compare_exchange_strong(word, kUnlocked);
  std::atomic<std::uint32_t>& place = displaced_hash_of(word);
  if (!object->lock_word.compare_exchange_strong(word, place.load(std::memory_order_relaxed) << kLockStateBits))
    return false;
  place.store(0, std::memory_order_relaxed);
  return true;
}

}  // namespace

bool try_monitor_enter(Thread& thread, Object* object) {
  std::uint32_t word = object->lock_word;
  if (word == kUnlocked && object->lock_word.compare_exchange_strong(word, thread.lock_token)) return true;
  if (lock_state(word) == kUnlocked) return try_lock_hashed(thread, object, word);
  if (lock_state(word) == kThin)
    return thin_owner(word) == thread.lock_token && (word & kLockDepthMask) != kLockDepthMask &&
           object->lock_word.compare_exchange_strong(word, word + kLockDepthUnit);
  Monitor* monitor = use_monitor_of(thread, object);
  if (!monitor) return false;
  if (monitor->try_enter(thread)) return true;
  end_use(thread, *monitor);
  return false;
}

bool try_monitor_exit(Thread& thread, Object* object) {
  std::uint32_t word = object->lock_word;
  if (thin_owner(word) == thread.lock_token && try_unlock_thin(object, word)) return true;
  if (!holds_lock(thread, object)) return false;
  Monitor& monitor = monitor_at(lock_payload(word));
  monitor.exit(thread);
  end_use(thread, monitor);
  return true;
}

void monitor_enter(Thread& thread, Handle object) {
  while (!try_monitor_enter(thread, *object)) {
    if (Monitor* monitor = use_monitor_of(thread, *object)) {
      const Awaiting awaiting(thread, object);
      return monitor->enter(thread);
    }
  }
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
  if (!owned_monitor(thread, *object).wait(thread, deadline)) throw_if_interrupted(thread);
}

void monitor_notify(Thread& thread, Handle object, bool all) {
  if (!holds_lock(thread, *object)) throw_not_owner(thread);
  const std::uint32_t word = object->lock_word;
  if (lock_state(word) == kInflated) monitor_at(lock_payload(word)).notify(thread, all);
}

bool holds_lock(Thread& thread, Object* object) { return lock_owner(object) == thread.lock_token; }

std::uint32_t lock_owner(Object* object) {
  for (;; std::this_thread::yield()) {
    const std::uint32_t word = object->lock_word;
    if (lock_state(word) != kInflated) return lock_state(word) == kThin ? thin_owner(word) : 0;
    // Without a use of our own the answer may be stale, but not if it is the caller: then it keeps the monitor in use.
    const Monitor& monitor = monitor_at(lock_payload(word));
    if (monitor.uses == 0) continue;
    const std::uint32_t owner = monitor.owner();
    if (object->lock_word == word) return owner;
  }
}

std::int32_t identity_hash(Thread& thread, Object* object) {
  for (;;) {
    std::uint32_t word = object->lock_word;
    if (word == kUnlocked) {
      object->lock_word.compare_exchange_strong(word, new_hash(thread) << kLockStateBits);
    } else if (lock_state(word) == kUnlocked) {
      return static_cast<std::int32_t>(lock_payload(word));
    } else if (Monitor* monitor = use_monitor_of(thread, object)) {
      std::uint32_t none = 0;
      if (monitor->hash == none) monitor->hash.compare_exchange_strong(none, new_hash(thread));
      const std::uint32_t hash = monitor->hash;
      end_use(thread, *monitor);
      return static_cast<std::int32_t>(hash);
    }
  }
}

std::uint32_t new_lock_token() {
  static std::atomic<std::uint32_t> made = 0;
  const std::uint32_t number = ++made;
  if (number >= 1U << (32 - kLockOwnerShift)) support::fatal("there are more than {} threads at once", number - 1);
  return number << kLockOwnerShift | kThin;
}

void make_lock_findable(Thread& thread, Object* object) {
  if (thin_owner(object->lock_word) == thread.lock_token) owned_monitor(thread, object);
}

void monitor_enter_natively(Thread& thread, Handle object) {
  monitor_enter(thread, object);
  make_lock_findable(thread, *object);
  // A plain continuation locks in the name of the thread that runs it.
  Thread* owner = &thread;
  while (owner->parent && !owner->is_virtual) owner = owner->parent;
  owner->has_native_locks = true;
}

void orphan_locks(const std::unordered_set<std::uint32_t>& tokens) {
  for_each_owned_monitor([&](Monitor& monitor) {
    if (tokens.contains(monitor.owner())) monitor.hand_to(kOrphanToken);
  });
}

Synchronized::Synchronized(Thread& thread, Handle object) : thread_(thread), object_(object) {
  const Pinned pinned(thread_);
  if (object_) monitor_enter(thread_, object_);
}

Synchronized::~Synchronized() {
  if (object_) try_monitor_exit(thread_, *object_);
}

}  // namespace vm
