/// What running Java code has at hand: the stack that it is on, and the mutator that is on that stack.
///
/// Every function that touches the heap takes the Thread as a parameter, compiled code too. Nothing keeps it in
/// thread-local storage across a call, so a stack and its Thread can move between OS threads together.
///
/// An OS thread, a Carrier, has a Thread, and so does each fiber. While a fiber is mounted it has the carrier's
/// mutator.
///
/// A thread is *running*, and may hold Object pointers between two safepoints, or *stopped*, and holds only handles.
#pragma once

#include <string>

#include "vm/core/java_mutator.h"
#include "vm/core/java_stack.h"

namespace vm {

class Thread : public JavaMutator, public JavaStack {
public:
  /// Makes the calling OS thread known to the VM, running. It has no java.lang.Thread yet.
  static Thread& attach(std::string name);
  void detach();
  /// Null on a thread that is not attached. Only for entry points that are not given the thread.
  static Thread* current();

  /// Lets another stack take this one's place on the OS thread, and its mutator.
  void hand_over_to(Thread& next);

  /// A safepoint.
  void poll() {
    if (is_wanted()) [[unlikely]]
      answer_requests();
  }
  // Relaxed is enough: answer_requests() reads the requests again, with ordering.
  bool is_wanted() const { return requests.load(std::memory_order_relaxed) != 0; }

  /// Leaves and re-enters the running state; resume() is a safepoint. Prefer the scopes below.
  void stop();
  void resume();

private:
  void answer_requests(bool is_held = false);
};

/// The thread is stopped inside this scope, so it may block. Leaving it is a safepoint.
class Stopped {
public:
  explicit Stopped(Thread& thread) : thread_(thread) { thread_.stop(); }
  ~Stopped() { thread_.resume(); }
  Stopped(const Stopped&) = delete;

private:
  Thread& thread_;
};

/// A fiber stays on its carrier inside this scope, because C++ or native frames may hold what belongs to the OS thread.
class Pinned {
public:
  explicit Pinned(Thread& thread) : thread_(thread) { ++thread_.pins; }
  ~Pinned() { --thread_.pins; }
  Pinned(const Pinned&) = delete;

private:
  Thread& thread_;
};

/// The opposite of Stopped, for native code that calls into the VM. Entering it is a safepoint.
class Running {
public:
  explicit Running(Thread& thread) : thread_(thread) { thread_.resume(); }
  ~Running() { thread_.stop(); }
  Running(const Running&) = delete;

private:
  Thread& thread_;
};

}  // namespace vm
