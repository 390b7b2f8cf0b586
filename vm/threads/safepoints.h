/// Pauses and handshakes: how one thread gets others to a point where their stacks can be read.
///
///   running <--(its own stop, resume)--> stopped <--(the requester)--> held
///
/// A requester raises a bit in Thread::requests, which a running thread answers at its next poll. A stopped thread
/// need not answer: the requester holds it, and resume() waits until it is let go.
///
/// Requests go to OS threads. Their work is given the stack that each is on, which may be a fiber's. It never finds one
/// half updated: see watermark.h.
///
/// One request is served at a time. The requester must not be running, and no thread may wait for a C++ mutex that
/// another holds across a safepoint.
#pragma once

#include <chrono>

#include "support/function_ref.h"
#include "vm/core/thread.h"

namespace vm {

/// Runs `work` with every thread held. Returns how long it took to stop them.
std::chrono::nanoseconds pause_all(support::FunctionRef<void()> work);

/// For a running thread. Every address that it has seen is still good while this stays the same.
std::uint64_t pauses_so_far();

/// Lists the attached threads. Only inside pause_all.
void for_each_paused_thread(support::FunctionRef<void(Thread&)> visit);

/// Runs `work` for each thread, on that thread at its next poll or on the caller while it is held, so possibly on
/// several threads at once. `work` may read the thread's frames and objects, but not allocate or reach a safepoint.
void handshake_all(support::FunctionRef<void(Thread&)> work);

/// Finishes the stack updates that have been begun, while their threads run on.
void finish_stack_updates();
/// For a running thread that is about to read all of `stack`, its own or a parent's.
void finish_stack_update(Thread& thread, const Thread& stack);

/// Enter a stopped thread in the list that requests go to, and in the heap's; and take it out again.
void enlist(Carrier& carrier);
void delist(Carrier& carrier);

}  // namespace vm
