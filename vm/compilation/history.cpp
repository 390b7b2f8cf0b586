#include "vm/compilation/history.h"

#include <algorithm>
#include <memory>

#include "vm/baseline/baseline.h"

namespace vm {
namespace {

using History = MethodCode::History;

/// Discards after which a method is compiled for every branch and class.
constexpr int kMaxSpeculativeDiscards = 6;

/// A method that keeps being discarded must deoptimise ever more often to earn another compilation.
std::int64_t deoptimizations_to_tolerate(int discards) {
  if (discards >= kMaxDiscards) return INT64_MAX;
  return std::int64_t{1} << std::clamp(2 * (discards - 1), 0, 12);
}

}  // namespace

History& History::of(MethodCode& code) {
  // Acquire pairs with the release half of the exchange below.
  History* known = code.history.load(std::memory_order_acquire);
  if (known) return *known;
  auto fresh = std::make_unique<History>();
  return code.history.compare_exchange_strong(known, fresh.get(), std::memory_order_acq_rel) ? *fresh.release()
                                                                                             : *known;
}

std::int64_t calls_seen(MethodCode& code) {
  return History::of(code).calls_granted - code.calls_left + code.inlined_calls;
}

std::int64_t iterations_seen(MethodCode& code) { return History::of(code).loops_granted - code.loops_left; }

std::string Compilation::name() const {
  return loop ? fmt::format("{} @ {}", code.name(), code.code.instructions[*loop].bci) : code.name();
}

void withdraw_request(MethodCode& code, bool for_loop) {
  History& history = History::of(code);
  const std::lock_guard lock(history.mutex);
  (for_loop ? history.is_loop_requested : history.is_method_requested) = false;
}

Compilation& plan_compilation(MethodCode& code, std::optional<std::uint32_t> loop) {
  History& history = History::of(code);
  const std::lock_guard lock(history.mutex);
  // Loop code goes at its first deoptimisation: each return to it would leave one more dead frame on the stack.
  return *history.compilations.emplace_back(
      new Compilation{.code = code,
                      .loop = loop,
                      .may_speculate = history.discards < kMaxSpeculativeDiscards,
                      .may_hoist_checks = !history.hoisted_check_failed,
                      .deoptimizations_left = loop ? 1 : deoptimizations_to_tolerate(history.discards)});
}

void install(Compilation& compilation) {
  History& history = History::of(compilation.code);
  const std::lock_guard lock(history.mutex);
  if (!compilation.entry) {
    history.is_too_large = true;
  } else if (compilation.loop) {
    history.loops.push_back(&compilation);
    history.is_loop_requested = false;
  } else {
    history.node_count = compilation.node_count;
    // Release publishes the code and its stack maps to callers, who load the entry.
    compilation.code.method.entry.store(reinterpret_cast<Entry>(compilation.entry), std::memory_order_release);
  }
}

bool on_deoptimization(Compilation& compilation, DeoptReason reason) {
  if (reason == DeoptReason::stress && !compilation.loop) return false;
  // Under the mutex, so that whoever finds the code discarded also finds it out of use.
  History& history = History::of(compilation.code);
  const std::lock_guard lock(history.mutex);
  std::int64_t& left = compilation.deoptimizations_left;
  if (left == 0) return false;
  left = reason == DeoptReason::new_override ? 0 : left - 1;
  if (left > 0) return false;

  ++history.discards;
  history.spent_heat = demand_for(compilation.code);
  history.run_start = iterations_seen(compilation.code);
  history.hoisted_check_failed |= reason == DeoptReason::hoisted_check;
  if (compilation.loop) {
    std::erase(history.loops, &compilation);
  } else {
    compilation.code.method.entry.store(unoptimized_entry(compilation.code), std::memory_order_release);
    history.is_method_requested = false;
  }
  return true;
}

}  // namespace vm
