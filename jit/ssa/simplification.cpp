// One walk over the blocks that folds each node again, and may look for an earlier one with the same value.
#include <algorithm>

#include "jit/ssa/builder.h"
#include "jit/ssa/known_values.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

class Simplifier {
public:
  Simplifier(Graph& graph, bool removes_repetitions)
      : graph_(graph),
        dominators_(graph),
        b_(graph, nullptr),
        replacements_(graph.node_count()),
        is_visited_(graph.block_count()) {
    if (removes_repetitions) known_.emplace(graph, dominators_);
  }

  void run() {
    for (Block* block : dominators_.order()) {
      is_cut_off(*block) ? disconnect_successors(*block) : simplify(*block);
      is_visited_[block->id] = true;
    }
    graph_.replace_uses([&](Node* node) { return current(node); });
    remove_unreachable_blocks(graph_);
  }

private:
  bool is_cut_off(const Block& block) const {
    const auto closes_loop = [&](const Block* predecessor) { return dominators_.dominates(&block, predecessor); };
    return &block != graph_.entry() && std::ranges::all_of(block.predecessors, closes_loop);
  }

  static void disconnect_successors(Block& block, const Block* except = nullptr) {
    for (Block* successor : std::vector(block.successors))
      if (successor != except) Graph::disconnect(&block, successor);
  }

  Node* current(Node* node) const {
    return node->id < replacements_.size() && replacements_[node->id] ? replacements_[node->id] : node;
  }

  void simplify(Block& block) {
    const std::vector<Node*> nodes = std::exchange(block.nodes, {});
    b_.path = {&block};
    if (known_) learn_on_entering(block);
    for (Node* node : nodes) {
      for (Node*& input : node->inputs) {
        input = current(input);
        if (input->is_constant()) input = b_.constant(input->type, input->bits);  // one node for each value
      }
      if (Node* same = replacement_for(*node)) {
        replacements_[node->id] = same;
        continue;
      }
      if (node->op == Op::guard && !node->tests_assumptions() && !keep_guard(*node)) continue;
      block.nodes.push_back(node);
      if (node->op == Op::deoptimize) break;
    }
    fold_terminator(block);
    if (known_) known_->leave();
  }

  void learn_on_entering(Block& block) {
    block.loop_entry = nullptr;
    known_->enter(block);
    if (block.predecessors.size() != 1) return;
    const Block& from = *block.predecessors[0];
    if (const Node* branch = from.nodes.back(); branch->op == Op::branch && is_visited_[from.id])
      known_->learn(*branch->inputs[0], from.successors[0] == &block);
  }

  Node* replacement_for(Node& node) {
    if (node.op == Op::phi) return only_input_of(node);
    if (Node* folded = fold(node)) return folded;
    if (!known_) return nullptr;
    if (node.op == Op::test)
      if (const std::optional<bool> outcome = known_->outcome_of(node)) return b_.constant(Type::boolean, *outcome);
    return known_->find_or_add(node);
  }

  Node* only_input_of(const Node& phi) const {
    const auto is_visited = [&](const Block* block) { return is_visited_[block->id]; };
    const bool is_same = std::ranges::count(phi.inputs, phi.inputs[0]) == std::ssize(phi.inputs);
    return is_same && std::ranges::all_of(phi.block->predecessors, is_visited) ? phi.inputs[0] : nullptr;
  }

  /// Null if the node stays, though perhaps in a simpler form.
  Node* fold(Node& node) {
    std::vector<Node*>& nodes = node.block->nodes;
    const std::size_t count = nodes.size();
    Node* rebuilt = rebuild(node);
    if (nodes.size() == count) return rebuilt;
    nodes.pop_back();
    rebuilt->id = std::exchange(node.id, rebuilt->id);
    std::swap(node, *rebuilt);
    return nullptr;
  }

  /// Asks the builder for the same again, which appends at most one node. Null if that has no rule for it.
  Node* rebuild(const Node& node) {
    using enum classfile::Op;
    const std::vector<Node*>& in = node.inputs;
    switch (node.op) {
      case Op::arithmetic:
        if (node.arithmetic == convert) return in[0]->is_constant() ? b_.convert(in[0], node.access.type) : nullptr;
        if (node.arithmetic == negate || node.arithmetic == compare || !in[1]->is_constant()) return nullptr;
        return b_.arithmetic(node.arithmetic, in[0], in[1]);
      case Op::test:
        return in[0]->type == Type::float_ || in[0]->type == Type::double_ ? nullptr
                                                                           : b_.test(node.relation, in[0], in[1]);
      case Op::load: return node.access.alias == kVmMemory ? fold_vm_load(node) : nullptr;
      case Op::is_subtype: return in[0]->is_constant() && in[1]->is_constant() ? b_.is_subtype(in[0], in[1]) : nullptr;
      default: return nullptr;
    }
  }

  Node* fold_vm_load(const Node& load) {
    Node* base = load.inputs[0];
    if (base->type != Type::reference || load.type != Type::int_ || load.access.order != Order::immutable)
      return nullptr;
    if (load.bits == 0 && base->facts.is_exact) return b_.constant(Type::int_, base->facts.klass->word());
    const Node& source = *base->unrefined();
    const bool is_new_array = source.op == Op::allocate && source.inputs.size() == 3;
    return load.bits == gc::kArrayLengthOffset && is_new_array ? source.inputs[2] : nullptr;
  }

  std::optional<bool> outcome_of(Node& condition) const {
    if (condition.is_constant()) return condition.bits != 0;
    return known_ ? known_->outcome_of(condition) : std::nullopt;
  }

  /// One that always fails becomes the end of its block.
  bool keep_guard(Node& guard) {
    const std::optional<bool> holds = outcome_of(*guard.inputs[0]);
    if (!holds) {
      if (known_) known_->learn(*guard.inputs[0], true);
      return true;
    }
    replacements_[guard.id] = guard.refined_value();
    if (*holds) return false;
    guard.op = Op::deoptimize;
    guard.type = Type::void_;
    guard.inputs.clear();
    return true;
  }

  void fold_terminator(Block& block) {
    Node& last = *block.nodes.back();
    if (last.op == Op::deoptimize) return disconnect_successors(block);
    std::optional<std::size_t> taken;
    if (last.op == Op::branch) {
      if (const std::optional<bool> holds = outcome_of(*last.inputs[0])) taken = *holds ? 0 : 1;
    } else if (last.op == Op::switch_ && last.inputs[0]->is_constant()) {
      taken = std::find(last.inputs.begin() + 1, last.inputs.end(), last.inputs[0]) - last.inputs.begin() - 1;
    }
    if (!taken) return;
    disconnect_successors(block, block.successors[*taken]);
    last.op = Op::jump;
    last.inputs.clear();
  }

  Graph& graph_;
  const Dominators dominators_;
  Builder b_;
  std::optional<KnownValues> known_;
  std::vector<Node*> replacements_;  ///< by id
  std::vector<bool> is_visited_;     ///< by block id
};

}  // namespace

void fold_constants(Graph& graph) { Simplifier(graph, false).run(); }

void remove_repetitions(Graph& graph) { Simplifier(graph, true).run(); }

}  // namespace jit
