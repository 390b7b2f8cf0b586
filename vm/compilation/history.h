/// How much a method has run before it was optimised, and what has become of its compiled code.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "vm/compilation/compiler.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/hotness.h"

namespace vm {

struct MethodCode::History {
  static History& of(MethodCode& code);

  /// All that has ever been added to MethodCode::calls_left and loops_left. Like those, they only steer heuristics, so
  /// any ordering will do.
  std::atomic<std::int64_t> calls_granted = first_calls();
  std::atomic<std::int64_t> loops_granted = first_iterations();
  /// The size of the method's latest compiled form, with all that it inlined.
  std::atomic<std::size_t> node_count = 0;
  std::atomic<bool> is_too_large_for_baseline = false;
  std::atomic<std::int64_t> samples = 0;  ///< of all its quick code
  /// Whether LLVM has one of its quick compilations to do, or has failed to.
  std::atomic<bool> is_successor_requested = false;

  /// Guards the rest. Never held across a safepoint.
  /// Taken after the assumptions' mutex, and after the baseline compiler's.
  std::mutex mutex;

  std::int64_t spent_heat = 0;  ///< from the boot, or from before the last discard: it earns no compilation
  int discards = 0;
  bool hoisted_check_failed = false;
  bool is_too_large = false;

  bool is_method_requested = false;  ///< queued, being compiled or installed
  bool is_loop_requested = false;    ///< queued or being compiled
  std::vector<Compilation*> in_use;  ///< at most one for the method, and one for each loop

  /// Tells one long run of a loop from many short ones: the counts when a new call was last noticed.
  std::int64_t run_calls = 0;
  std::int64_t run_start = 0;

  /// Those that are in use or may have frames. Last, so that they stop watching their assumptions while the rest is
  /// still there.
  std::vector<std::unique_ptr<Compilation>> compilations;
};

inline constexpr std::int64_t kIterationsPerCall = 10;

std::int64_t calls_seen(MethodCode& code);
std::int64_t iterations_seen(MethodCode& code);
inline std::int64_t heat_of(MethodCode& code) { return calls_seen(code) + iterations_seen(code) / kIterationsPerCall; }
/// The heat without inlined calls, which the method's own code would not speed up.
inline std::int64_t demand_for(MethodCode& code) { return heat_of(code) - code.inlined_calls; }

/// What a compiler is asked to do.
struct Task {
  MethodCode* code;
  std::optional<std::uint32_t> loop;
  const Compilation* predecessor = nullptr;  ///< as in Compilation

  bool is_quick() const { return !predecessor && *quick_code_first; }
};

/// The task may be requested again if its method keeps running.
void withdraw_request(const Task& task);
/// A compilation that is as bold as the method's past allows. Null if the task's predecessor has been discarded.
std::unique_ptr<Compilation> plan_compilation(const Task& task);
/// Puts finished code to use, unless there is none or one of its assumptions has fallen meanwhile.
void install(Thread& thread, std::unique_ptr<Compilation> compilation);
/// Compiled code is handing a frame back to the interpreter. Says whether it is discarded for that. Not a safepoint.
bool on_deoptimization(Thread& thread, Compilation& compilation, DeoptReason reason);
/// Frees the discarded code that has no frames. On a collector thread, after it has cleared the weak roots.
void free_discarded_code();

/// How many compilations were still in use when their classes were unloaded.
std::int64_t compilations_unloaded();

/// After this many discards a method keeps its code, and gets no more for its loops.
inline constexpr int kMaxDiscards = 100;

}  // namespace vm
