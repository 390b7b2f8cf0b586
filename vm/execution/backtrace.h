/// The stack that a Throwable remembers: a long[] in its `backtrace` field, one activation an element.
/// If some of their classes could be unloaded, the field holds an Object[] instead: that long[], and then their
/// mirrors.
#pragma once

#include <vector>

#include "vm/execution/stack_walk.h"

namespace vm {

/// Throwable.fillInStackTrace: leaves out its own frames, the throwable's constructors and hidden methods.
void fill_in_backtrace(Thread& thread, Handle throwable);

/// The same for a throwable that already has a backtrace, in the room that it has. Allocates nothing on the heap.
void refill_backtrace(Thread& thread, Object* throwable);
/// Gives a throwable an empty backtrace with that room.
void reserve_backtrace(Thread& thread, Handle throwable, std::int32_t capacity);

/// Makes `to` show the stack that `from` remembers.
void copy_backtrace(Thread& thread, Ref from, Ref to);

/// Leaves the throwable only its StackTraceElements, which keep no class loaded. Runs Java code.
void replace_backtrace_by_text(Thread& thread, Handle throwable);

/// The first `depth` activations of a backtrace.
std::vector<Activation> read_backtrace(Thread& thread, Ref backtrace, std::int32_t depth);

/// Where the throwable was made, unless that was in a hidden method.
std::optional<Activation> origin_of(Thread& thread, Ref throwable);

/// What a trace of a thread shows: no hidden methods, and at most MaxJavaStackTraceDepth.
std::vector<Activation> visible_activations(Thread& thread);

}  // namespace vm
