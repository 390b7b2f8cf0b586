// Loop predication. A guard may fail early, since the interpreter then does the right thing anyway. LLVM cannot know
// that, and will neither hoist loads past a loop's side exits nor vectorise a loop that has any.
#include <algorithm>
#include <optional>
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
      if (const std::optional<Counter> counter = counter_tested_in(block)) predicate_bounds_checks(*counter);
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
        } else if (node->has_effect() && node->op != Op::allocate && !only_orders_stores(node)) {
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
    if (phi->op != Op::phi || phi->block != loop_.header || phi->type != Type::int_) return {};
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
    if (!rises && !falls) return {};
    return Counter{phi, step, relation, test->inputs[1], block->successors[stays_if_true ? 0 : 1]};
  }

  /// If `index` is the counter plus something invariant, that something as a long.
  Node* offset_from(const Counter& counter, Node* index) {
    index = index->unrefined();
    if (index == counter.phi) return before_.long_constant(0);
    const bool adds = is_arithmetic(index, Arithmetic::add);
    if (!adds && !is_arithmetic(index, Arithmetic::subtract)) return nullptr;
    Node* left = index->inputs[0];
    Node* right = index->inputs[1];
    if (adds && right->unrefined() == counter.phi) std::swap(left, right);
    if (left->unrefined() != counter.phi || !loop_.is_invariant(right)) return nullptr;
    return adds ? wide(right) : before_.arithmetic(Arithmetic::subtract, before_.long_constant(0), wide(right));
  }

  void predicate_bounds_checks(const Counter& counter) {
    for (Block* block : loop_.every_iteration) {
      if (!dominators_.dominates(counter.tested, block)) continue;
      for (Node* node : block->nodes) {
        if (node->op != Op::guard || !node->refined_value()) continue;
        const Node* test = node->inputs[0];
        if (test->op != Op::test || test->relation != Relation::below || !loop_.is_invariant(test->inputs[1])) continue;
        Node* offset = offset_from(counter, test->inputs[0]);
        if (!offset) continue;
        fail_at_entry(before_.append({.op = Op::guard, .inputs = {stays_in_bounds(counter, offset, test->inputs[1])}}));
        node->inputs = {node->refined_value()};
        node->op = Op::refine;
        node->state = nullptr;
      }
    }
  }

  /// Worked out in longs, where nothing overflows.
  Node* stays_in_bounds(const Counter& counter, Node* offset, Node* length) {
    const auto plus = [&](Node* a, Node* b) { return before_.arithmetic(Arithmetic::add, a, b); };
    const auto both = [&](Node* a, Node* b) { return before_.arithmetic(Arithmetic::and_, a, b); };
    const auto fits = [&](Node* value) { return before_.test(Relation::below, plus(value, offset), wide(length)); };

    const int slack = counter.relation == Relation::less ? -1 : counter.relation == Relation::greater ? 1 : 0;
    Node* first = counter.phi->inputs[0];
    Node* last = plus(wide(counter.limit), before_.long_constant(slack));
    Node* beyond = plus(last, before_.long_constant(counter.step));
    Node* cannot_wrap = before_.test(Relation::equal, beyond, wide(before_.convert(beyond, Type::int_)));
    Node* never_runs = before_.test(negated(counter.relation), first, counter.limit);
    return before_.arithmetic(Arithmetic::or_, never_runs, both(cannot_wrap, both(fits(wide(first)), fits(last))));
  }

  Node* wide(Node* value) { return before_.convert(value, Type::long_); }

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
