// Loop predication. A guard may fail early, since the interpreter then does the right thing anyway. LLVM cannot know
// that, and will neither hoist loads past a loop's side exits nor vectorise a loop that has any.
#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "jit/ssa/builder.h"
#include "jit/ssa/loops.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

using Arithmetic = classfile::Op;

bool is_arithmetic(const Node* node, Arithmetic op) { return node->op == Op::arithmetic && node->arithmetic == op; }

/// A phi that moves by a constant step while `phi relation limit` holds.
struct Counter {
  Node* phi;
  std::int64_t step;
  Relation relation;
  Node* limit;
  Block* tested;  ///< where the loop goes on once that test has held
};

/// With factors and counters this small, no product comes near the range of a long.
constexpr std::int64_t kMaxFactor = 1 << 20;
constexpr std::int64_t kMaxCounter = std::int64_t{1} << 40;

/// By how much a value grows when the counter grows by one, if it is a linear function of that and of invariants.
/// Only the counter itself may be widened on the way, since an int may have wrapped round.
std::optional<std::int64_t> slope_of(Node* value, const Counter& counter, const Loop& loop, int depth = 0) {
  constexpr int kMaxDepth = 6;
  value = value->unrefined();
  if (loop.is_invariant(value)) return 0;
  if (value == counter.phi) return 1;
  if (value->op != Op::arithmetic || depth == kMaxDepth) return {};
  if (value->arithmetic == Arithmetic::convert)
    return value->type == Type::long_ && value->inputs[0]->unrefined() == counter.phi ? 1
                                                                                      : std::optional<std::int64_t>();
  if (value->inputs.size() != 2) return {};

  Node* a = value->inputs[0];
  Node* b = value->inputs[1];
  const std::optional<std::int64_t> left = slope_of(a, counter, loop, depth + 1);
  const std::optional<std::int64_t> right = slope_of(b, counter, loop, depth + 1);
  if (!left || !right) return {};
  const auto is_small = [](const Node* node, std::int64_t limit) {
    return node->is_constant() && node->bits >= 0 && node->bits <= limit;
  };
  std::optional<std::int64_t> slope;
  if (value->arithmetic == Arithmetic::add) slope = *left + *right;
  if (value->arithmetic == Arithmetic::subtract) slope = *left - *right;
  if (value->arithmetic == Arithmetic::multiply && is_small(a, kMaxFactor)) slope = a->bits * *right;
  if (value->arithmetic == Arithmetic::multiply && is_small(b, kMaxFactor)) slope = *left * b->bits;
  if (value->arithmetic == Arithmetic::shift_left && is_small(b, 20)) slope = *left * (1 << b->bits);
  return slope && std::abs(*slope) <= kMaxFactor ? slope : std::nullopt;
}

class Hoister {
public:
  Hoister(Graph& graph, const Dominators& dominators, const Loop& loop)
      : dominators_(dominators), loop_(loop), before_(graph, loop.preheader) {}

  void run() {
    Node* jump = loop_.preheader->nodes.back();
    loop_.preheader->nodes.pop_back();
    note_writes();
    for (Block* block : loop_.every_iteration) std::erase_if(block->nodes, [&](Node* node) { return hoist(node); });
    for (Block* block : loop_.every_iteration)
      if (const std::optional<Counter> counter = counter_tested_in(block)) predicate_checks(*counter);
    sink_keep_alives();
    loop_.preheader->nodes.push_back(jump);
  }

private:
  void note_writes() {
    for (const Block* block : loop_.blocks) {
      for (const Node* node : block->nodes) {
        if (node->op == Op::store && node->access.order <= Order::opaque) {
          written_.push_back(node->access.alias);
        } else if (node->op == Op::load) {
          if (node->access.order > Order::opaque) written_.push_back(kAnyMemory);
        } else if (node->has_effect() && node->op != Op::allocate && node->op != Op::keep_alive &&
                   !only_orders_stores(node)) {
          written_.push_back(kAnyMemory);
        }
      }
    }
  }

  static bool only_orders_stores(const Node* node) {
    return node->op == Op::fence && node->access.order == Order::plain;
  }

  bool is_unchanged(const Access& access) const {
    const auto overlaps = [&](Alias alias) { return alias == kAnyMemory || alias == access.alias; };
    return access.order == Order::immutable ||
           (access.order == Order::plain && std::ranges::none_of(written_, overlaps));
  }

  bool hoist(Node* node) {
    const bool can_move = node->is_pure() || (node->op == Op::guard && !node->tests_assumptions()) ||
                          (node->op == Op::load && is_unchanged(node->access));
    if (!can_move || !std::ranges::all_of(node->inputs, [&](Node* input) { return loop_.is_invariant(input); }))
      return false;
    if (node->op == Op::guard) fail_at_entry(node);
    node->block = loop_.preheader;
    loop_.preheader->nodes.push_back(node);
    return true;
  }

  void fail_at_entry(Node* guard) const {
    guard->state = loop_.preheader->loop_entry;
    guard->reason = vm::DeoptReason::hoisted_check;
  }

  std::optional<Counter> counter_tested_in(Block* block) const {
    const Node* branch = block->nodes.back();
    if (branch->op != Op::branch || branch->inputs[0]->op != Op::test) return {};
    const bool stays_if_true = loop_.contains(block->successors[0]);
    if (stays_if_true == loop_.contains(block->successors[1])) return {};

    const Node* test = branch->inputs[0];
    Node* phi = test->inputs[0]->unrefined();
    if (phi->op != Op::phi || phi->block != loop_.header || (phi->type != Type::int_ && phi->type != Type::long_))
      return {};
    Node* next = phi->inputs[1]->unrefined();
    if (!loop_.is_invariant(test->inputs[1]) || !is_arithmetic(next, Arithmetic::add) ||
        next->inputs[0]->unrefined() != phi || !next->inputs[1]->is_constant() ||
        !std::ranges::all_of(std::span(phi->inputs).subspan(1),
                             [&](Node* input) { return input->unrefined() == next; }))
      return {};

    const std::int64_t step = next->inputs[1]->bits;
    const Relation relation = stays_if_true ? test->relation : negated(test->relation);
    const bool rises = step > 0 && (relation == Relation::less || relation == Relation::less_equal);
    const bool falls = step < 0 && (relation == Relation::greater || relation == Relation::greater_equal);
    if ((!rises && !falls) || step < -kMaxFactor || step > kMaxFactor) return {};
    return Counter{phi, step, relation, test->inputs[1], block->successors[stays_if_true ? 0 : 1]};
  }

  void predicate_checks(const Counter& counter) {
    for (Block* block : loop_.every_iteration) {
      if (!dominators_.dominates(counter.tested, block)) continue;
      std::erase_if(block->nodes, [&](Node* node) {
        if (node->op != Op::guard || node->tests_assumptions() || node->inputs[0]->op != Op::test) return false;
        Node* always_holds = stays_in_bounds(counter, *node->inputs[0]);
        if (!always_holds) always_holds = stays_aligned(counter, *node->inputs[0]);
        if (!always_holds) return false;
        Node* never_runs = before_.test(negated(counter.relation), counter.phi->inputs[0], counter.limit);
        Node* is_safe = before_.arithmetic(Arithmetic::or_, never_runs, always_holds);
        fail_at_entry(before_.append({.op = Op::guard, .inputs = {is_safe}}));
        if (!node->refined_value()) return true;
        node->inputs = {node->refined_value()};
        node->op = Op::refine;
        node->state = nullptr;
        return false;
      });
    }
  }

  /// The value of an expression of the counter and invariants, in the first iteration.
  Node* at_first(const Counter& counter, Node* value) {
    value = value->unrefined();
    if (value == counter.phi) return counter.phi->inputs[0];
    if (loop_.is_invariant(value)) return value;
    Node copy = *value;
    for (Node*& input : copy.inputs) input = at_first(counter, input);
    return before_.append(std::move(copy));
  }

  /// For `index below length`, where the index is linear: its first and last values are in bounds. Otherwise null.
  /// Worked out in longs, where nothing overflows.
  Node* stays_in_bounds(const Counter& counter, const Node& test) {
    if (test.relation != Relation::below || !loop_.is_invariant(test.inputs[1])) return nullptr;
    const std::optional<std::int64_t> slope = slope_of(test.inputs[0], counter, loop_);
    if (slope.value_or(0) == 0) return nullptr;
    using enum classfile::Op;
    const auto with = [&](Arithmetic op, Node* a, std::int64_t b) {
      return before_.arithmetic(op, a, before_.long_constant(b));
    };
    Node* length = wide(test.inputs[1]);
    Node* holds = before_.test(Relation::greater_equal, length, before_.long_constant(0));
    const auto require_below = [&](Node* value, Node* limit) {
      holds = before_.arithmetic(and_, holds, before_.test(Relation::below, value, limit));
    };

    const int slack = counter.relation == Relation::less ? -1 : counter.relation == Relation::greater ? 1 : 0;
    Node* first = wide(counter.phi->inputs[0]);
    Node* distance = before_.arithmetic(subtract, with(add, wide(counter.limit), slack), first);
    if (std::abs(counter.step) > 1) distance = with(multiply, with(divide, distance, counter.step), counter.step);
    const std::int64_t range = counter.phi->type == Type::int_ ? std::int64_t{1} << 31 : kMaxCounter;
    const auto require_in_range = [&](Node* value) {
      require_below(with(add, value, range), before_.long_constant(2 * range));
    };
    require_in_range(with(add, before_.arithmetic(add, first, distance), counter.step));
    if (counter.phi->type == Type::long_) {
      require_in_range(first);
      require_in_range(counter.limit);
    }

    Node* first_index = wide(at_first(counter, test.inputs[0]));
    require_below(first_index, length);
    require_below(before_.arithmetic(add, first_index, with(multiply, distance, *slope)), length);
    return holds;
  }

  /// For `(address & mask) == 0`, where no iteration changes those bits: the first passes. Otherwise null.
  Node* stays_aligned(const Counter& counter, const Node& test) {
    Node* masked = test.inputs[0];
    if (test.relation != Relation::equal || !test.inputs[1]->is_constant(0) || !is_arithmetic(masked, Arithmetic::and_))
      return nullptr;
    const Node* mask = masked->inputs[1];
    if (!mask->is_constant() || mask->bits < 0 || mask->bits >= kMaxFactor) return nullptr;
    Node* address = masked->inputs[0];
    if (is_arithmetic(address, Arithmetic::or_) && loop_.is_invariant(address->inputs[1])) address = address->inputs[0];
    const std::optional<std::int64_t> slope = slope_of(address, counter, loop_);
    if (!slope || *slope * counter.step % std::int64_t(std::bit_ceil(std::uint64_t(mask->bits + 1))) != 0)
      return nullptr;
    return before_.is_zero(at_first(counter, masked));
  }

  /// An invariant that is kept alive at the loop's exits is alive all through it.
  void sink_keep_alives() {
    std::vector<Block*> exits;
    for (const Block* block : loop_.blocks)
      for (Block* successor : block->successors)
        if (!loop_.contains(successor)) exits.push_back(successor);
    if (exits.empty() || std::ranges::any_of(exits, [](const Block* exit) { return exit->predecessors.size() > 1; }))
      return;
    std::set<Node*> kept;
    for (Block* block : loop_.every_iteration) {
      std::erase_if(block->nodes, [&](Node* node) {
        if (node->op != Op::keep_alive || !loop_.is_invariant(node->inputs[0]->unrefined())) return false;
        if (Node* object = node->inputs[0]->unrefined(); kept.insert(object).second) {
          for (Block* exit : exits)
            exit->nodes.insert(exit->nodes.begin(),
                               before_.graph.add({.op = Op::keep_alive, .inputs = {object}, .block = exit}));
        }
        return true;
      });
    }
  }

  Node* wide(Node* value) { return value->type == Type::long_ ? value : before_.convert(value, Type::long_); }

  const Dominators& dominators_;
  const Loop& loop_;
  Builder before_;  ///< appends to the preheader
  std::vector<Alias> written_;
};

}  // namespace

void hoist_checks(Graph& graph) {
  const Dominators dominators(graph);
  for (const Loop& loop : find_loops(graph, dominators)) Hoister(graph, dominators, loop).run();
  for (Block* block : dominators.order()) block->loop_entry = nullptr;
}

}  // namespace jit
