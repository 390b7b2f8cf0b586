/// Java's operations on locks and identity hashes.
#pragma once

#include <chrono>
#include <cstdint>
#include <unordered_set>

#include "vm/core/handle.h"
#include "vm/threads/event.h"
#include "vm/threads/lock_word.h"

namespace vm {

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

// A thread that ends holding a lock holds it for ever, and the next thread to get its token must not.

/// A number for JavaStack::lock_token. A carrier or a fiber's stack gets one, and is reused together with it.
std::uint32_t new_lock_token();
/// If the thread holds the object's lock, lets orphan_locks() find it. Not a safepoint.
void make_lock_findable(Thread& thread, Object* object);
/// JNI's MonitorEnter, which nothing forces the thread to undo.
void monitor_enter_natively(Thread& thread, Handle object);
/// Gives the findable locks of these tokens, whose threads are gone, to an owner that no thread is.
void orphan_locks(const std::unordered_set<std::uint32_t>& tokens);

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
