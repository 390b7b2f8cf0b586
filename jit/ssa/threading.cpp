// Jump threading, for the shape that an inlined predicate or an instanceof leaves: a phi of constants, tested at once.
#include <algorithm>

#include "jit/ssa/builder.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

class Threader {
public:
  explicit Threader(Graph& graph) : graph_(graph), b_(graph, nullptr), uses_(graph.node_count()) {}

  void run() {
    const std::vector<Block*> blocks = graph_.reverse_postorder();
    for (const Block* block : blocks)
      for (const Node* node : block->nodes) for_each_use(*node, [&](const Node* used) { ++uses_[used->id]; });
    std::vector<bool> is_seen(graph_.block_count());
    for (Block* block : blocks) {
      const auto comes_later = [&](const Block* each) { return each->id < is_seen.size() && !is_seen[each->id]; };
      if (only_tests_its_phi(*block) && std::ranges::none_of(block->predecessors, comes_later)) thread_through(*block);
      is_seen[block->id] = true;
    }
    if (has_threaded_) remove_unreachable_blocks(graph_);
  }

private:
  bool only_tests_its_phi(const Block& block) const {
    if (block.nodes.size() != 3) return false;
    const Node* phi = block.nodes[0];
    const Node* test = block.nodes[1];
    const Node* branch = block.nodes[2];
    return phi->op == Op::phi && phi->type == Type::int_ && uses_[phi->id] == 1 && test->op == Op::test &&
           uses_[test->id] == 1 && test->inputs[0] == phi && test->inputs[1]->is_constant() &&
           branch->op == Op::branch && branch->inputs[0] == test;
  }

  void thread_through(Block& block) {
    const Node& phi = *block.nodes[0];
    const Node& test = *block.nodes[1];
    const std::vector<Block*> arms = block.successors;
    for (std::size_t edge = phi.inputs.size(); edge-- > 0;) {
      if (phi.inputs[edge]->is_constant()) {
        const std::size_t arm = b_.test(test.relation, phi.inputs[edge], test.inputs[1])->bits ? 0 : 1;
        if (block.successors[arm] == arms[arm]) split_edge(block, arm);
        Block* from = block.predecessors[edge];
        Graph::disconnect(from, &block);
        Graph::connect(from, arms[arm]);
        has_threaded_ = true;
      }
    }
  }

  /// A branch never leads straight to a merge.
  void split_edge(Block& from, std::size_t arm) {
    Block* to = from.successors[arm];
    Block* between = graph_.add_block();
    between->position = to->position;
    between->frequency = std::min(from.frequency, to->frequency);
    between->nodes = {graph_.add({.op = Op::jump, .block = between})};
    between->predecessors = {&from};
    between->successors = {to};
    from.successors[arm] = between;
    to->predecessors = {between};
  }

  Graph& graph_;
  Builder b_;
  std::vector<std::uint32_t> uses_;  ///< by id
  bool has_threaded_ = false;
};

}  // namespace

void thread_jumps(Graph& graph) { Threader(graph).run(); }

}  // namespace jit
