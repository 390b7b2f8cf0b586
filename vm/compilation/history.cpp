#include "vm/compilation/history.h"

#include <algorithm>
#include <memory>
#include <set>

#include "vm/baseline/baseline.h"
#include "vm/threads/safepoints.h"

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

/// Taken after a History's mutex.
std::mutex discarded_mutex;
auto& discarded = *new std::set<Compilation*>;

std::atomic<std::int64_t> unloaded_in_use = 0;

/// Under the History's mutex.
void count_discard(MethodCode& code, History& history) {
  ++history.discards;
  history.spent_heat = demand_for(code);
  history.run_start = iterations_seen(code);
}

/// Under the History's mutex. The code is freed once its last frame has gone.
void retire(Thread& thread, Compilation& compilation, History& history) {
  compilation.deoptimizations_left = 0;
  compilation.is_retired = true;
  std::erase(history.in_use, &compilation);
  compilation.roots.let_go(thread);
  const std::lock_guard lock(discarded_mutex);
  discarded.insert(&compilation);
}

/// Under the History's mutex. Null unless the code is still in use, and for that loop.
Compilation* find_predecessor(const Task& task, const History& history) {
  const auto found = std::ranges::find(history.in_use, task.predecessor);
  return found != history.in_use.end() && (*found)->loop == task.loop ? *found : nullptr;
}

/// Under the History's mutex. False if the code that it was to replace has failed meanwhile, as it would too.
bool put_to_use(Thread& thread, Compilation& made, History& history) {
  if (made.predecessor) {
    Compilation* predecessor = find_predecessor({&made.code, made.loop, made.predecessor}, history);
    if (!predecessor) return false;
    retire(thread, *predecessor, history);
    history.is_successor_requested = false;
    history.run_start = iterations_seen(made.code);
  } else if (made.loop) {
    history.is_loop_requested = false;
  }
  history.in_use.push_back(&made);
  if (made.loop) return true;
  history.node_count = made.node_count;
  // Release publishes the code and its stack maps to callers, who load the entry.
  made.code.method.entry.store(reinterpret_cast<Entry>(made.entry), std::memory_order_release);
  return true;
}

}  // namespace

Compilation::~Compilation() {
  assumptions.stop_watching();
  if (entry && deoptimizations_left > 0) ++unloaded_in_use;
  const std::lock_guard lock(discarded_mutex);
  discarded.erase(this);
}

std::int64_t compilations_unloaded() { return unloaded_in_use; }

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

void withdraw_request(const Task& task) {
  History& history = History::of(*task.code);
  const std::lock_guard lock(history.mutex);
  if (task.predecessor) {
    history.is_successor_requested = false;
  } else {
    (task.loop ? history.is_loop_requested : history.is_method_requested) = false;
  }
}

std::unique_ptr<Compilation> plan_compilation(const Task& task) {
  History& history = History::of(*task.code);
  const std::lock_guard lock(history.mutex);
  if (task.predecessor && !find_predecessor(task, history)) return nullptr;
  // Loop code goes at its first deoptimisation: each return to it would leave one more dead frame on the stack.
  return std::unique_ptr<Compilation>(
      new Compilation{.code = *task.code,
                      .loop = task.loop,
                      .is_quick = task.is_quick(),
                      .predecessor = task.predecessor,
                      .may_speculate = history.discards < kMaxSpeculativeDiscards,
                      .may_hoist_checks = !history.hoisted_check_failed,
                      .deoptimizations_left = task.loop ? 1 : deoptimizations_to_tolerate(history.discards)});
}

void install(Thread& thread, std::unique_ptr<Compilation> compilation) {
  Compilation& made = *compilation;
  History& history = History::of(made.code);
  const auto keep = [&] {
    const std::lock_guard lock(history.mutex);
    if (!put_to_use(thread, made, history)) return false;
    history.compilations.push_back(std::move(compilation));
    return true;
  };
  if (made.entry && made.assumptions.commit(thread, made, keep)) return;

  made.roots.let_go(thread);
  made.deoptimizations_left = 0;
  const std::lock_guard lock(history.mutex);
  if (made.predecessor) {
    if (Compilation* predecessor = find_predecessor({&made.code, made.loop, made.predecessor}, history))
      predecessor->is_final = true;
    history.is_successor_requested = false;
    return;
  }
  history.is_too_large |= !made.entry;
  (made.loop ? history.is_loop_requested : history.is_method_requested) = false;
  count_discard(made.code, history);  // or a call site that never rests would be bet on for ever
}

void free_discarded_code() {
  std::vector<Compilation*> unused;
  {
    const std::lock_guard lock(discarded_mutex);
    for (Compilation* each : discarded)
      if (gc::is_null(each->roots.array()) && each->husks == 0) unused.push_back(each);
  }
  if (unused.empty()) return;
  handshake_all([](Thread&) {});  // the last husk may still be returning
  for (const Compilation* each : unused) {
    History& history = History::of(each->code);
    std::unique_ptr<Compilation> freed;  // after the mutex, since that takes the assumptions'
    const std::lock_guard lock(history.mutex);
    const auto owner = std::ranges::find(history.compilations, each, &std::unique_ptr<Compilation>::get);
    freed = std::move(*owner);
    history.compilations.erase(owner);
  }
}

bool on_deoptimization(Thread& thread, Compilation& compilation, DeoptReason reason) {
  if (reason == DeoptReason::stress && !compilation.loop) return false;
  // Under the mutex, so that whoever finds the code discarded also finds it out of use.
  History& history = History::of(compilation.code);
  const std::lock_guard lock(history.mutex);
  std::int64_t& left = compilation.deoptimizations_left;
  if (left == 0) return false;
  left = reason == DeoptReason::fallen_assumption ? 0 : left - 1;
  if (left > 0) return false;

  count_discard(compilation.code, history);
  history.hoisted_check_failed |= reason == DeoptReason::hoisted_check;
  if (!compilation.loop) {
    compilation.code.method.entry.store(unoptimized_entry(compilation.code), std::memory_order_release);
    history.is_method_requested = false;
  }
  retire(thread, compilation, history);
  return true;
}

}  // namespace vm
