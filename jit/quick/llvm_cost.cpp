#include "jit/quick/llvm_cost.h"

#include <algorithm>
#include <set>

#include "jit/quick/lifetimes.h"
#include "jit/quick/preparation.h"

namespace jit::quick {
namespace {

// In milliseconds, rounded up from a fit to the methods of tests/jit/large.
constexpr double kPerNode = 0.05;
constexpr double kPerValueAtExit = 0.06;
constexpr double kPerRootAtSafepoint = 0.15;
constexpr double kPerBarrier = 1.2;
constexpr double kPerLoop = 15;  // unrolling and vectorising multiply it
constexpr double kMostMilliseconds = 750;

}  // namespace

bool is_affordable_for_llvm(Graph& graph) {
  const Layout layout(graph);
  const Lifetimes lifetimes(graph, layout);
  std::size_t nodes = 0;
  double cost = 0;
  std::set<const FrameState*> exits;
  for (const Block* block : layout.order()) {
    nodes += block->nodes.size();
    if (layout.loop_headed_by(*block)) cost += kPerLoop;
    const auto roots =
        static_cast<double>(std::ranges::count(lifetimes.live_into(*block), Type::reference, &Node::type));
    for (const Node* node : block->nodes) {
      cost += kPerNode;
      if (node->is_safepoint()) cost += kPerRootAtSafepoint * roots;
      if ((node->op == Op::load || node->op == Op::store) && touches_slot(*node)) cost += kPerBarrier;
      if (node->can_deoptimize() && exits.insert(node->state).second)
        for_each_value(*node->state, [&](const Node* value) { cost += value->block ? kPerValueAtExit : 0; });
    }
  }
  return nodes <= kMostNodesForLlvm && cost <= kMostMilliseconds;
}

}  // namespace jit::quick
