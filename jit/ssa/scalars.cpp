// Scalar replacement. Each field of a local object becomes a variable, and one walk over the blocks puts those in SSA
// form.
#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "jit/ssa/builder.h"
#include "jit/ssa/escapes.h"
#include "jit/ssa/loops.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

/// Each round frees the objects that were only stored in those of the round before, or that it has sunk.
constexpr int kMaxRounds = 10;

class ScalarReplacer {
public:
  ScalarReplacer(Graph& graph, const std::vector<Node*>& allocations)
      : graph_(graph),
        dominators_(graph),
        b_(graph, nullptr),
        object_of_(graph.node_count()),
        values_at_end_(graph.block_count()) {
    objects_.reserve(allocations.size());
    for (Node* allocation : allocations) {
      Local& object = objects_.emplace_back(allocation, graph.add({.op = Op::scalars, .type = Type::reference}));
      object.lock_count = add_variable(object, Type::int_);
      object_of_[allocation->id] = &object;
    }
    for (const Block* block : dominators_.order())
      for (Node* node : block->nodes) find_variable(*node);
  }

  void run() {
    for (Block* block : dominators_.order()) rewrite(*block);
    for (const auto& [phi, variable] : loop_phis_)
      for (const Block* predecessor : phi->block->predecessors)
        phi->inputs.push_back(values_at_end_[predecessor->id][variable]);
    graph_.replace_uses([&](Node* node) {
      for (auto next = replacements_.find(node); next != replacements_.end(); next = replacements_.find(node))
        node = next->second;
      return node;
    });
  }

private:
  struct Local {
    Local(Node* allocation, Node* identity) : allocation(allocation), identity(identity) {}

    Node* allocation;
    Node* identity;
    // These are indices of variables.
    std::size_t lock_count = 0;
    std::map<std::uint32_t, std::size_t> fields;  ///< by offset
  };
  struct Variable {
    const Local* object;
    Type type;  ///< as it would be in memory
  };

  Local* object_of(const Node* node) const { return node->id < object_of_.size() ? object_of_[node->id] : nullptr; }

  std::size_t add_variable(const Local& object, Type type) {
    variables_.push_back({&object, type});
    return variables_.size() - 1;
  }

  void find_variable(const Node& node) {
    if (const Node* source = node.refined_value()) object_of_[node.id] = object_of(source);
    Local* object = node.op == Op::load || node.op == Op::store ? object_of(node.inputs[0]) : nullptr;
    if (object && node.access.alias != kVmMemory && !object->fields.contains(offset_of(node)))
      object->fields[offset_of(node)] = add_variable(*object, node.access.type);
  }

  void rewrite(Block& block) {
    const std::vector<Node*> nodes = std::exchange(block.nodes, {});
    b_.path = {&block};
    merge_variables(block);
    for (Node* node : nodes) {
      if (node->can_deoptimize()) describe_objects(*node->state);
      if (!replace(*node)) block.nodes.push_back(node);
    }
    if (block.loop_entry) describe_objects(*block.loop_entry);
    values_at_end_[block.id] = values_;
  }

  void merge_variables(const Block& block) {
    const auto is_pending = [&](const Block* predecessor) { return values_at_end_[predecessor->id].empty(); };
    const bool closes_cycle = std::ranges::any_of(block.predecessors, is_pending);
    values_.assign(variables_.size(), nullptr);
    for (std::size_t variable = 0; variable < variables_.size(); ++variable) {
      const Block* home = variables_[variable].object->allocation->block;
      if (home == &block || !dominators_.dominates(home, &block)) continue;
      if (closes_cycle) {
        values_[variable] = b_.append({Op::phi, classfile::widened(variables_[variable].type)});
        loop_phis_.emplace_back(values_[variable], variable);
        continue;
      }
      std::vector<Node*> arriving;
      for (const Block* predecessor : block.predecessors) arriving.push_back(values_at_end_[predecessor->id][variable]);
      values_[variable] = b_.merge_values(arriving);
    }
  }

  /// No store comes between the nodes that share a state, so the first of them speaks for all.
  void describe_objects(FrameState& state) {
    if (!described_.insert(&state).second) return;
    std::vector<const Local*> named;
    for_each_value(state, [&](const Node* value) {
      if (const Local* object = object_of(value); object && std::ranges::count(named, object) == 0)
        named.push_back(object);
    });
    for (const Local* object : named) {
      const std::vector<Node*>& inputs = object->allocation->inputs;
      ObjectState description{object->identity,
                              inputs[0]->pointer<vm::Class>(),
                              static_cast<std::int32_t>(inputs.size() == 3 ? inputs[2]->bits : 0),
                              values_[object->lock_count],
                              {},
                              b_.null()};
      for (const auto& [offset, variable] : object->fields)
        if (!values_[variable]->is_constant(0))
          description.fields.push_back({offset, variables_[variable].type, values_[variable]});
      state.objects.push_back(std::move(description));
    }
  }

  /// Says whether the node goes.
  bool replace(Node& node) {
    if (const Local* object = object_of(&node)) replacements_[&node] = object->identity;
    if (node.op == Op::allocate && object_of(&node)) {
      for (std::size_t variable = 0; variable < variables_.size(); ++variable)
        if (variables_[variable].object == object_of(&node))
          values_[variable] = b_.constant(classfile::widened(variables_[variable].type), 0);
      return true;
    }
    const auto input = std::ranges::find_if(node.inputs, [&](const Node* each) { return object_of(each); });
    if (input == node.inputs.end()) return false;
    const Local& object = *object_of(*input);
    const Usage usage = usage_of(node, input - node.inputs.begin(), *object.allocation);
    if (usage == Usage::locks_slowly) {
      *input = b_.null();  // only reached to unlock what is not locked
      return false;
    }
    if (node.op == Op::guard) {
      node.inputs.pop_back();
      node.type = Type::void_;
      return false;
    }
    if (Node* result = result_of(node, usage, object)) replacements_[&node] = result;
    return true;
  }

  Node* result_of(const Node& node, Usage usage, const Local& object) {
    using enum classfile::Op;
    Node*& lock_count = values_[object.lock_count];
    switch (usage) {
      case Usage::compares: {
        const bool is_same = object_of(node.inputs[0]) == object_of(node.inputs[1]);
        return b_.constant(Type::boolean, is_same == (node.relation == Relation::equal));
      }
      case Usage::reads_class: return b_.int_constant(static_cast<std::int32_t>(object.allocation->inputs[0]->bits));
      case Usage::reads_length: return object.allocation->inputs[2];
      case Usage::reads_field: return values_[object.fields.at(offset_of(node))];
      case Usage::writes_field: {
        const Type type = node.access.type;
        const bool narrows = type != classfile::widened(type) && type != Type::boolean;
        values_[object.fields.at(offset_of(node))] = narrows ? b_.convert(node.inputs[2], type) : node.inputs[2];
        return nullptr;
      }
      // Each of these gives the lock word that lets its fast path succeed.
      case Usage::locks: lock_count = b_.arithmetic(add, lock_count, b_.int_constant(1)); return node.inputs[2];
      case Usage::unlocks: {
        Node* is_locked = b_.convert(b_.is_not_zero(lock_count), Type::int_);
        lock_count = b_.arithmetic(subtract, lock_count, is_locked);
        return b_.arithmetic(multiply, node.inputs[2], is_locked);
      }
      default: return nullptr;
    }
  }

  Graph& graph_;
  const Dominators dominators_;
  Builder b_;
  std::vector<Local> objects_;
  std::vector<Local*> object_of_;  ///< by node id, for allocations and their refinements
  std::vector<Variable> variables_;

  /// By variable. Null before its object has been allocated.
  std::vector<Node*> values_;
  std::vector<std::vector<Node*>> values_at_end_;  ///< by block id
  std::vector<std::pair<Node*, std::size_t>> loop_phis_;
  std::unordered_set<const FrameState*> described_;
  std::unordered_map<const Node*, Node*> replacements_;
};

}  // namespace

void replace_objects_by_scalars(Graph& graph) {
  for (int round = 0; round < kMaxRounds; ++round) {
    remove_dead_nodes(graph);
    const std::vector<Node*> allocations = find_local_allocations(graph);
    if (allocations.empty()) {
      if (see_through_boxes(graph) || (round + 1 < kMaxRounds && sink_allocations(graph))) continue;
      return;
    }
    ScalarReplacer(graph, allocations).run();
    remove_redundant_phis(graph);
    fold_constants(graph);
  }
}

}  // namespace jit
