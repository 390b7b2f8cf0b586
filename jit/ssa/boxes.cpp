// Integer.valueOf and its kin give either a box from their cache or a new one. Both hold the same value, so a read of
// it needs neither. If only the interpreter could need the box, it gets the cached one or has the new one made.
#include <algorithm>
#include <map>

#include "jit/ssa/builder.h"
#include "jit/ssa/escapes.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

using Boxes = std::map<const Node*, Graph::Box>;  // by phi

/// Says whether there were any.
bool forward_reads(Graph& graph, const Boxes& boxes) {
  std::map<const Node*, Node*> values;
  for (const Block* block : graph.reverse_postorder()) {
    for (const Node* node : block->nodes) {
      const auto box = node->op == Op::load ? boxes.find(node->inputs[0]->unrefined()) : boxes.end();
      if (box != boxes.end() && node->access.alias == reinterpret_cast<Alias>(box->second.field))
        values[node] = box->second.value;
    }
  }
  graph.replace_uses([&](Node* node) {
    while (values.contains(node)) node = values[node];
    return node;
  });
  return !values.empty();
}

/// Leaves those that only frame states use.
void drop_needed(Graph& graph, Boxes& boxes) {
  for (const Block* block : graph.reverse_postorder())
    for (const Node* node : block->nodes)
      if (node->op != Op::refine)
        for (Node* input : node->inputs) boxes.erase(input->unrefined());
  for (const FrameState* state : resumable_states(graph))
    for_each_needed_to_recover(*state, [&](Node* value) { boxes.erase(value->unrefined()); });
}

void describe_to_interpreter(Graph& graph, const Graph::Box& box) {
  Builder b(graph, nullptr);
  Node* identity = graph.add({.op = Op::scalars, .type = Type::reference});
  std::vector<FrameState*> naming;
  for (FrameState* state : resumable_states(graph)) {
    bool names_it = false;
    for_each_value(*state, [&](Node* value) { names_it |= value->unrefined() == box.phi; });
    if (names_it) naming.push_back(state);
  }
  Node* phi = box.phi;
  for (FrameState* state : naming)
    for (FrameState* frame = state; frame; frame = frame->caller)
      replace_values(*frame, [&](Node* value) { return value->unrefined() == phi ? identity : value; });
  for (FrameState* state : naming)
    state->objects.push_back(
        {identity, box.field->holder, 0, b.int_constant(0), {{box.field->offset, box.field->type, box.value}}, phi});

  phi->facts = {};
  for (Node*& input : phi->inputs)
    if (input->unrefined()->op == Op::allocate) input = b.null();
}

}  // namespace

bool see_through_boxes(Graph& graph) {
  const auto live_boxes = [&] {
    Boxes boxes;
    for (const Graph::Box& box : graph.boxes)
      if (box.phi->op == Op::phi && box.phi->facts.is_exact && std::ranges::count(box.phi->block->nodes, box.phi) != 0)
        boxes.emplace(box.phi, box);
    return boxes;
  };
  if (graph.boxes.empty()) return false;
  const bool has_forwarded = forward_reads(graph, live_boxes());
  remove_dead_nodes(graph);
  Boxes unneeded = live_boxes();
  drop_needed(graph, unneeded);
  for (const auto& [phi, box] : unneeded) describe_to_interpreter(graph, box);
  return has_forwarded || !unneeded.empty();
}

}  // namespace jit
