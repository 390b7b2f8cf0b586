/// Which object has which Monitor. An object has one only while it is used: whoever ends the last use puts the hash
/// back in the lock word, and the monitor goes on to another object.
///
/// Invariant: a monitor with uses is named by its object's lock word. One without can gain none, except from the thread
/// that is attaching it. Monitors are never freed, so a thread may look at one that it found in a stale lock word.
/// Threads: any. Nothing here is a safepoint.
#pragma once

#include "vm/threads/monitor.h"

namespace vm {

Monitor& monitor_at(std::uint32_t index);

/// Where a thread keeps the hash that one of its thin locks has displaced; otherwise 0. Only the owner fills it.
/// Whoever replaces that lock word empties it, afterwards.
std::atomic<std::uint32_t>& displaced_hash_of(std::uint32_t lock_token);

/// Replaces the lock word, if it is still `word`, by a monitor. That is owned by the owner of a thin lock, and
/// otherwise by `thread`, and has a use for each entry.
bool try_inflate(Thread& thread, Object* object, std::uint32_t word);
/// The object's monitor with one more use, inflating a thin lock. Null if the object is unlocked.
Monitor* use_monitor_of(Thread& thread, Object* object);
void end_use(Thread& thread, Monitor& monitor);

/// Visits those that have an owner.
void for_each_owned_monitor(support::FunctionRef<void(Monitor&)> visit);
/// Takes back the monitors of objects that have died locked. On a collector thread, after it has cleared the weak
/// roots.
void purge_monitors();

}  // namespace vm
