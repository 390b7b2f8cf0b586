/// Locks and identity hashes, which share the upper half of an object's header:
///
///   [ hash : 30                 ][ 00 ]  unlocked; a hash of 0 means none yet
///   [ owner : 22 ][ depth : 8   ][ 01 ]  thin: locked depth + 1 times, with no hash and no contention
///   [ monitor : 30              ][ 10 ]  inflated: a Monitor holds both, until the object dies
#pragma once

#include <chrono>
#include <cstdint>

#include "vm/objects/handle.h"

namespace vm {

inline constexpr std::uint32_t kLockStateBits = 2;
inline constexpr std::uint32_t kLockStateMask = 3;
inline constexpr std::uint32_t kUnlocked = 0;
inline constexpr std::uint32_t kThin = 1;
inline constexpr std::uint32_t kInflated = 2;
inline constexpr std::uint32_t kLockOwnerShift = 10;

/// These two never block or throw. When one returns false, call its full form.
bool try_monitor_enter(Thread& thread, Object* object);
bool try_monitor_exit(Thread& thread, Object* object);

/// A virtual thread that is not pinned leaves its carrier while it waits here, or in monitor_wait.
void monitor_enter(Thread& thread, Handle object);
/// These throw IllegalMonitorStateException unless the thread owns the monitor.
void monitor_exit(Thread& thread, Handle object);
void monitor_wait(Thread& thread, Handle object, Deadline deadline);
void monitor_notify(Thread& thread, Handle object, bool all);

[[noreturn]] void throw_not_owner(Thread& thread);
bool holds_lock(Thread& thread, Object* object);
/// The lock token of the thread that holds it, or 0.
std::uint32_t lock_owner(Object* object);

/// Not a safepoint.
std::int32_t identity_hash(Thread& thread, Object* object);

/// Frees the monitors of objects that have died.
void purge_monitors();

/// `synchronized (object)` for a scope. A null handle locks nothing.
class Synchronized {
public:
  Synchronized(Thread& thread, Handle object);
  ~Synchronized();
  Synchronized(const Synchronized&) = delete;

private:
  Thread& thread_;
  Handle object_;
};

}  // namespace vm
