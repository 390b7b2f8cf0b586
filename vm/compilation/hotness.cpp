#include "vm/compilation/hotness.h"

#include <algorithm>

#include "vm/baseline/baseline.h"
#include "vm/compilation/compiler_thread.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/history.h"

namespace vm {
namespace {

using History = MethodCode::History;

// How often the interpreter asks. The second is prime, so that it does not always land on the same one of two loops.
constexpr std::int64_t kCallsPerQuestion = 1024;
constexpr std::int64_t kIterationsPerQuestion = 1021;

/// Baseline code is cheap enough to pay for itself in a short loop.
constexpr std::int32_t kBaselineIterationsPerCall = 4;

/// The first compilation also loads LLVM, which costs 50 MB: a program that only starts up should not get that far.
constexpr std::int64_t kFirstThresholdFactor = 40;

/// Some tens of microseconds. Prime, for the same reason.
constexpr std::int64_t kWorkPerSample = 250'007;
/// What LLVM spends on any method, as a number of nodes.
constexpr std::int64_t kFixedCostOfLlvm = 20;

// These only steer heuristics, so any ordering will do.
std::atomic<bool> is_enabled = false;
std::atomic<bool> has_requested = false;

std::int64_t threshold() {
  return *compile_threshold * (has_requested || *compile_eagerly ? 1 : kFirstThresholdFactor);
}

void request(Thread& thread, MethodCode& code, std::optional<std::uint32_t> loop) {
  has_requested = true;
  request_compilation(thread, {&code, loop});
}

void grant(std::atomic<std::int32_t>& left, std::atomic<std::int64_t>& granted, std::int64_t count) {
  granted += count - left.exchange(static_cast<std::int32_t>(count));
}

void consider_baseline(Thread& thread, MethodCode& code) {
  if (*use_baseline && calls_seen(code) + iterations_seen(code) / kBaselineIterationsPerCall >= *baseline_threshold)
    compile_baseline(thread, code);
}

bool may_optimize(const MethodCode& code, const History& history) {
  return is_enabled && code.top_tier == Tier::optimizer && !history.is_too_large;
}

bool deserves_compilation(MethodCode& code, History& history) {
  if (!is_enabled) history.spent_heat = demand_for(code);
  if (!may_optimize(code, history) || history.is_method_requested) return false;
  // Discarded code was hot already, so the profile only needs time to catch up.
  return demand_for(code) - history.spent_heat >= threshold() / (history.discards == 0 ? 1 : 4);
}

/// Whether one call has been looping for so long that waiting for the next call will not do.
bool is_stuck_in_loop(MethodCode& code, History& history) {
  if (const std::int64_t calls = calls_seen(code); calls != history.run_calls) {
    history.run_calls = calls;
    history.run_start = iterations_seen(code);
  }
  return iterations_seen(code) - history.run_start >= threshold() * kIterationsPerCall;
}

}  // namespace

void enable_compilation() { is_enabled = may_optimize() && MINIVM_JIT != 0; }

std::int32_t first_calls() { return static_cast<std::int32_t>(std::min(*baseline_threshold, *compile_threshold)); }

std::int32_t first_iterations() { return kBaselineIterationsPerCall * first_calls(); }

void on_hot_method(Thread& thread, MethodCode& code) {
  if (!*use_compiler) {
    code.calls_left = INT32_MAX;
    return;
  }
  consider_baseline(thread, code);
  History& history = History::of(code);
  grant(code.calls_left, history.calls_granted, std::min(kCallsPerQuestion, *compile_threshold));
  {
    const std::lock_guard lock(history.mutex);
    if (!deserves_compilation(code, history)) return;
    history.is_method_requested = true;
  }
  request(thread, code, std::nullopt);
}

LoopEntry on_hot_loop(Thread& thread, MethodCode& code, std::uint32_t index) {
  if (!*use_compiler) {
    code.loops_left = INT32_MAX;
    return nullptr;
  }
  consider_baseline(thread, code);
  History& history = History::of(code);
  grant(code.loops_left, history.loops_granted, kIterationsPerQuestion);
  {
    const std::lock_guard lock(history.mutex);
    // If the method is ever called again, that call asks for it to be compiled.
    if (deserves_compilation(code, history)) grant(code.calls_left, history.calls_granted, 0);
    for (const Compilation* compiled : history.in_use)
      if (compiled->loop == index) return reinterpret_cast<LoopEntry>(compiled->entry);

    if (!may_optimize(code, history) || history.is_loop_requested || history.discards >= kMaxDiscards ||
        !is_stuck_in_loop(code, history))
      return nullptr;
    history.is_loop_requested = true;
  }
  request(thread, code, index);
  return nullptr;
}

bool on_sample(Thread& thread, Compilation& compilation) {
  const std::int64_t work = std::min(kWorkPerSample, *llvm_threshold);
  thread.work_left = static_cast<std::int32_t>(work);
  if (compilation.is_retired) return true;
  if (compilation.is_final) return false;
  History& history = History::of(compilation.code);
  ++history.samples;
  // Code earns a compilation by running for about as long as that will take.
  const std::int64_t cost = static_cast<std::int64_t>(compilation.node_count) + kFixedCostOfLlvm;
  if (++compilation.samples * work >= cost * *llvm_threshold && !history.is_successor_requested.exchange(true))
    request_compilation(thread, {&compilation.code, compilation.loop, &compilation});
  return false;
}

}  // namespace vm
