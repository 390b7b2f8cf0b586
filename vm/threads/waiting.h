/// Sleeping, parking and interrupts.
#pragma once

#include <chrono>

#include "vm/core/handle.h"
#include "vm/threads/event.h"

namespace vm {

/// Wakes a thread whose `interrupted` field Java has just set.
void interrupt(Object* java_thread);
bool is_interrupted(Thread& thread);
/// If the thread is interrupted, clears the flag and throws InterruptedException.
void throw_if_interrupted(Thread& thread, const char* message = nullptr);

void sleep(Thread& thread, std::chrono::nanoseconds duration);
/// Unsafe.park, with the deadline already worked out, and Unsafe.unpark.
void park(Thread& thread, Deadline deadline);
void unpark(Object* java_thread);

}  // namespace vm
