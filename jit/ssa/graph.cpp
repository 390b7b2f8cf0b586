#include "jit/ssa/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "jit/ssa/depth_first.h"

namespace jit {

Block* Graph::add_block() { return &blocks_.emplace_back(Block{.id = static_cast<std::uint32_t>(blocks_.size())}); }

Node* Graph::add(Node node) {
  node.id = static_cast<std::uint32_t>(nodes_.size());
  return &nodes_.emplace_back(std::move(node));
}

void Graph::connect(Block* from, Block* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

void Graph::disconnect(Block* from, Block* to) {
  const auto edge = std::ranges::find(to->predecessors, from) - to->predecessors.begin();
  to->predecessors.erase(to->predecessors.begin() + edge);
  for (Node* node : to->nodes)
    if (node->op == Op::phi) node->inputs.erase(node->inputs.begin() + edge);
  std::erase(from->successors, to);
}

std::vector<Block*> Graph::reverse_postorder() { return jit::reverse_postorder(entry(), blocks_.size()); }

void Graph::replace_uses(support::FunctionRef<Node*(Node*)> replacement) {
  for (Node& node : nodes_)
    for (Node*& input : node.inputs) input = replacement(input);
  for (FrameState& state : states_) replace_values(state, replacement);
  for (Box& box : boxes) box.value = replacement(box.value);
}

void replace_values(FrameState& state, support::FunctionRef<Node*(Node*)> replacement) {
  for (FrameState::Value& value : state.values) value.node = replacement(value.node);
  for (ObjectState& object : state.objects) {
    object.lock_count = replacement(object.lock_count);
    object.existing = replacement(object.existing);
    for (ObjectState::Field& field : object.fields) field.value = replacement(field.value);
  }
}

bool may_repeat_test(const Node& condition, const Block& block, std::size_t nodes_before) {
  if (condition.op != Op::test) return false;
  if (condition.inputs[0]->type != Type::reference) return true;
  while (nodes_before-- > 0 && !block.nodes[nodes_before]->is_safepoint())
    if (block.nodes[nodes_before] == &condition) return true;
  return false;
}

void for_each_value(const FrameState& state, support::FunctionRef<void(Node*)> visit) {
  for (const FrameState* frame = &state; frame; frame = frame->caller)
    for (const FrameState::Value& value : frame->values) visit(value.node);
  for (const ObjectState& object : state.objects) {
    visit(object.lock_count);
    visit(object.existing);
    for (const ObjectState::Field& field : object.fields) visit(field.value);
  }
}

void for_each_use(const Node& node, support::FunctionRef<void(Node*)> visit) {
  for (Node* input : node.inputs) visit(input);
  if (node.can_deoptimize()) for_each_value(*node.state, visit);
}

namespace {

constexpr std::array kOpNames{
    "constant",   "object",    "thread",           "scalars",    "parameter",    "phi",        "refine",
    "arithmetic", "test",      "builtin",          "is_subtype", "find_itable",  "load",       "store",
    "exchange",   "fetch_add", "compare_exchange", "fence",      "copy",         "keep_alive", "guard",
    "tally",      "poll",      "allocate",         "call",       "call_runtime", "call_leaf",  "jump",
    "branch",     "switch",    "return",           "deoptimize"};
static_assert(kOpNames.size() == std::size_t(Op::deoptimize) + 1);

std::string operand_text(const Node& node) {
  if (node.is_constant()) return fmt::format("{}", node.bits);
  return node.block ? fmt::format("v{}", node.id) : kOpNames[std::size_t(node.op)];
}

std::string node_text(const Node& node) {
  std::string text = node.type == Type::void_ ? "  " : fmt::format("  v{} = ", node.id);
  text += kOpNames[std::size_t(node.op)];
  for (const Node* input : node.inputs) text += " " + operand_text(*input);
  if (node.bits != 0) text += fmt::format(" #{}", node.bits);
  if (node.op == Op::call && node.inputs[0]->is_constant())
    text += " " + node.inputs[0]->pointer<vm::Method>()->source_signature();
  for (const FrameState* state = node.state; state; state = state->caller)
    text += fmt::format(" @{}:{}", state->code->method.name, state->code->code.instructions[state->index].bci);
  return text;
}

}  // namespace

std::string to_text(Graph& graph) {
  std::string text;
  for (const Block* block : graph.reverse_postorder()) {
    text += fmt::format("b{}:", block->id);
    for (const Node* node : block->nodes) text += "\n" + node_text(*node);
    for (const Block* successor : block->successors) text += fmt::format(" -> b{}", successor->id);
    text += "\n";
  }
  return text;
}

}  // namespace jit
