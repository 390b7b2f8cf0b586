/// What optimised code takes for granted: that a method has no override, or that a call site keeps its target.
///
/// When one of these falls the code is discarded, and a flag tells the frames that it still has. The code tests the
/// flag between any safepoint and its next use of an assumption (jit/ssa/assumptions.cpp), and deoptimises. So a frame
/// is never patched, and one on a parked virtual thread needs no finding.
///
/// A receiver that was an argument of the compiled method needs no test: it existed before the new class did (Detlefs
/// and Agesen, "Inlining of Virtual Methods", 1999).
///
/// Threads: any.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "support/function_ref.h"
#include "vm/core/handle.h"

namespace vm {

struct Compilation;
struct Method;

class Assumptions {
public:
  void assume_not_overridden(const Method& method);
  /// The handles must last until commit().
  void assume_target(Handle site, Handle target);
  /// Runs `install` if they all still hold. If that succeeds too, says so, and from then on watches them for `owner`.
  bool commit(Thread& thread, Compilation& owner, support::FunctionRef<bool()> install);
  /// Call before the owner is destroyed.
  void stop_watching();

  std::atomic<bool> have_fallen = false;

private:
  struct Target {
    Handle site;
    Handle handle;
  };

  std::vector<const Method*> methods_;
  std::vector<Target> targets_;
  std::vector<Word> subjects_;
  Compilation* owner_ = nullptr;
};

/// Both are safepoints, and return once no frame can act on what they contradict.
/// Call the first before the class that overrides these can have an instance.
void note_overridden(Thread& thread, std::span<Method* const> methods);
void set_call_site_target(Thread& thread, Handle site, Handle target);

}  // namespace vm
