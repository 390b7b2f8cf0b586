#include "lab/heap/dominators.h"

#include <algorithm>
#include <numeric>

namespace lab::heap {
namespace {

/// A reachable object's place in a depth-first search. Zero stands for all the roots together.
using Number = std::uint32_t;

struct DominatorTree {
  Column<Node> nodes;
  /// Each is less than its child.
  Column<Number> parents;
};

/// The simple form of Lengauer and Tarjan's algorithm (TOPLAS 1979), which takes O(m log n) steps on any heap. Nothing
/// recurses, since a linked list is as deep as it is long.
class LengauerTarjan {
public:
  explicit LengauerTarjan(const Graph& graph) : graph_(graph) {}

  DominatorTree run() {
    find_predecessors(search());
    best_.resize(nodes_.size());
    std::iota(best_.begin(), best_.end(), 0);
    // An object waits in the list of its semidominator, linked through the place where its dominator will go.
    Column<Number> waiting(nodes_.size());
    Column<Number> dominators(nodes_.size());
    for (Number w = nodes_.size() - 1; w > 0; --w) {
      for (SlotIndex i = first_later_[w]; i < first_later_[w + 1]; ++i)
        semi_[w] = std::min(semi_[w], semi_[evaluate(later_[i], w + 1)]);
      dominators[w] = std::exchange(waiting[semi_[w]], w);
      const Number parent = ancestors_[w];
      for (Number v = std::exchange(waiting[parent], 0); v != 0;) {
        const Number u = evaluate(v, w);
        v = std::exchange(dominators[v], semi_[u] < semi_[v] ? u : parent);
      }
    }
    for (Number w = 1; w < nodes_.size(); ++w)
      if (dominators[w] != semi_[w]) dominators[w] = dominators[dominators[w]];
    return {std::move(nodes_), std::move(dominators)};
  }

private:
  /// Gives each node's number.
  Column<Number> search() {
    Column<Number> numbers(graph_.node_count());
    Column<SlotIndex> next_slots;
    for (auto* each : {&nodes_, &ancestors_, &next_slots}) {
      each->reserve(graph_.node_count() + 1);
      each->push_back(0);
    }
    Number current = 0;
    const auto enter = [&](Node node) {
      if (node == kNoNode || numbers[node] != 0) return;
      ancestors_.push_back(current);
      current = numbers[node] = nodes_.size();
      nodes_.push_back(node);
      next_slots.push_back(graph_.first_slots[node]);
    };
    for (const Graph::Root& root : graph_.roots) {
      for (enter(root.node); current != 0;) {
        if (next_slots[current] == graph_.first_slots[nodes_[current] + 1]) {
          current = ancestors_[current];
        } else {
          enter(graph_.slots[next_slots[current]++]);
        }
      }
    }
    return numbers;
  }

  /// A predecessor with a lower number is itself a candidate for semidominator, so only the later ones are kept.
  void find_predecessors(const Column<Number>& numbers) {
    const auto for_each_edge = [&](auto visit) {
      for (Number v = 1; v < nodes_.size(); ++v)
        for (const Node target : graph_.targets(nodes_[v]))
          if (target != kNoNode) visit(v, numbers[target]);
    };
    semi_ = ancestors_;
    for (const Graph::Root& root : graph_.roots) semi_[numbers[root.node]] = 0;
    first_later_.resize(nodes_.size() + 1);
    for_each_edge([&](Number v, Number w) {
      semi_[w] = std::min(semi_[w], v);
      if (v > w && semi_[w] != 0) ++first_later_[w];
    });
    std::partial_sum(first_later_.begin(), first_later_.end(), first_later_.begin());
    later_.resize(first_later_.back());
    for_each_edge([&](Number v, Number w) {
      if (v > w && semi_[w] != 0) later_[--first_later_[w]] = v;
    });
  }

  /// Of `v` and its ancestors from `first_linked` on, the one with the least semidominator. Shortens that path.
  Number evaluate(Number v, Number first_linked) {
    for (Number each = v; ancestors_[each] >= first_linked; each = ancestors_[each]) path_.push_back(each);
    for (; !path_.empty(); path_.pop_back()) {
      const Number each = path_.back();
      const Number above = ancestors_[each];
      if (semi_[best_[above]] < semi_[best_[each]]) best_[each] = best_[above];
      ancestors_[each] = ancestors_[above];
    }
    return best_[v];
  }

  const Graph& graph_;
  Column<Node> nodes_;
  Column<Number> ancestors_, semi_, best_, path_;
  Column<SlotIndex> first_later_;
  Column<Number> later_;
};

std::vector<Retention::Object> find_largest(const Graph& graph, const DominatorTree& tree,
                                            const Column<std::uint64_t>& retained, std::size_t most) {
  const auto is_larger = [](const Retention::Object& a, const Retention::Object& b) {
    return std::pair(a.bytes, b.node) > std::pair(b.bytes, a.node);
  };
  std::vector<Retention::Object> largest;
  for (Number v = 1; v < tree.nodes.size(); ++v) {
    const Retention::Object object{tree.nodes[v], retained[v]};
    if (largest.size() == most && !is_larger(object, largest.back())) continue;
    const Number parent = tree.parents[v];
    if (parent != 0 && graph.type_indices[tree.nodes[parent]] == graph.type_indices[object.node]) continue;
    largest.insert(std::ranges::upper_bound(largest, object, is_larger), object);
    if (largest.size() > most) largest.pop_back();
  }
  return largest;
}

std::vector<std::uint64_t> retained_by_class(const Graph& graph, const DominatorTree& tree,
                                             const Column<std::uint64_t>& retained) {
  Column<Number> first_children(tree.nodes.size()), next_siblings(tree.nodes.size());
  for (Number v = 1; v < tree.nodes.size(); ++v) next_siblings[v] = std::exchange(first_children[tree.parents[v]], v);

  // An instance counts unless another is above it in the tree.
  std::vector<std::uint64_t> by_class(graph.names.size());
  Column<Number> instances_above(graph.names.size());
  const auto name_of = [&](Number v) { return graph.type(tree.nodes[v]).name; };
  for (Number v = first_children[0]; v != 0;) {
    if (instances_above[name_of(v)]++ == 0) by_class[name_of(v)] += retained[v];
    Number next = first_children[v];
    for (; next == 0 && v != 0; v = tree.parents[v]) {
      --instances_above[name_of(v)];
      next = next_siblings[v];
    }
    v = next;
  }
  return by_class;
}

}  // namespace

Retention find_retention(const Graph& graph, std::size_t most_objects) {
  const DominatorTree tree = LengauerTarjan(graph).run();
  Column<std::uint64_t> retained(tree.nodes.size());
  for (Number v = tree.nodes.size() - 1; v > 0; --v) {
    retained[v] += graph.bytes(tree.nodes[v]);
    retained[tree.parents[v]] += retained[v];
  }
  return {find_largest(graph, tree, retained, most_objects), retained_by_class(graph, tree, retained)};
}

}  // namespace lab::heap
