#include "lab/heap/holders.h"

#include <algorithm>
#include <numeric>

namespace lab::heap {
namespace {

using HolderIndex = std::uint32_t;
constexpr HolderIndex kNoHolder = UINT32_MAX;

/// Each object's bytes, with those of the objects whose paths pass through it for as long as they are `joined`.
template <class IsJoined>
Column<std::uint64_t> weigh(const Graph& graph, const Paths& paths, IsJoined is_joined) {
  Column<std::uint64_t> weights(graph.node_count());
  for (auto node = paths.order().rbegin(); node != paths.order().rend(); ++node) {
    weights[*node] += graph.bytes(*node);
    const Node parent = paths.parent(*node);
    if (parent != kNoNode && is_joined(parent, *node)) weights[parent] += weights[*node];
  }
  return weights;
}

class Ledger {
public:
  Ledger(const Graph& graph, const Paths& paths)
      : graph_(graph), paths_(paths), owners_(graph.node_count(), kNoHolder) {}

  std::vector<Holder> run(const std::set<std::string>& blamed) {
    charge(blamed);
    weights_ = weigh(graph_, paths_, [&](Node parent, Node child) { return owners_[parent] == owners_[child]; });
    tally();
    find_sharing();

    std::vector<HolderIndex> ranking(holders_.size());
    std::iota(ranking.begin(), ranking.end(), 0);
    std::ranges::sort(ranking, {}, [&](HolderIndex each) { return std::pair(-holders_[each].bytes, each); });
    // Even a small one may be the one that has grown the most.
    for (const HolderIndex each : ranking) explain(each);
    std::vector<Holder> ranked;
    for (const HolderIndex each : ranking) ranked.push_back(std::move(holders_[each]));
    return ranked;
  }

private:
  HolderIndex holder_called(const std::string& subject, const std::string& field = "") {
    const auto [place, is_new] = indices_.try_emplace(subject, holders_.size());
    if (is_new) holders_.push_back({subject, field});
    return place->second;
  }

  void charge(const std::set<std::string>& blamed) {
    std::vector<bool> is_blamed;
    for (const Graph::Label& label : graph_.labels) is_blamed.push_back(blamed.contains(label.text));
    for (const Node node : std::span(paths_.order()).subspan(paths_.strong_count()))
      owners_[node] = holder_called("a soft or weak reference");
    for (const Node node : std::span(paths_.order()).first(paths_.strong_count())) {
      if (paths_.parent(node) == kNoNode) {
        owners_[node] = holder_called(paths_.root_family(node));
      } else if (const LabelIndex label = paths_.label(node); is_blamed[label]) {
        owners_[node] = holder_called('`' + graph_.labels[label].text + '`', graph_.labels[label].text);
      } else if (const std::optional<std::string> field = paths_.thread_local_field(node)) {
        owners_[node] = holder_called("the ThreadLocal in `" + *field + '`', *field);
      } else {
        owners_[node] = owners_[paths_.parent(node)];
      }
    }
  }

  void tally() {
    std::unordered_map<std::uint64_t, Holder::Instances> instances;
    heaviest_.assign(holders_.size(), kNoNode);
    for (const Node node : paths_.order()) {
      const HolderIndex owner = owners_[node];
      if (heaviest_[owner] == kNoNode || weights_[node] > weights_[heaviest_[owner]]) heaviest_[owner] = node;
      const NameIndex name = graph_.type(node).name;
      Holder::Instances& tally = instances[std::uint64_t{owner} << 32 | name];
      ++tally.count;
      tally.bytes += graph_.bytes(node);
      const Node parent = paths_.parent(node);
      if (parent == kNoNode || owners_[parent] != owner || graph_.type(parent).name != name)
        tally.bytes_below += weights_[node];
    }
    for (const auto& [key, tally] : instances) {
      holders_[key >> 32].classes[graph_.names[NameIndex(key)]] = tally;
      holders_[key >> 32].bytes += tally.bytes;
    }
  }

  /// Whether `inner` is reached through `outer`, so that its references to that one's objects only lead back.
  bool is_inside(HolderIndex inner, HolderIndex outer) const {
    constexpr int kDeepest = 64;
    for (int depth = 0; depth < kDeepest && inner != outer; ++depth) {
      const Node above = paths_.parent(heaviest_[inner]);
      if (above == kNoNode) return false;
      inner = owners_[above];
    }
    return inner == outer;
  }

  void find_sharing() {
    std::vector<bool> is_shared(graph_.node_count());
    std::map<std::pair<HolderIndex, HolderIndex>, std::int64_t> shares;
    std::vector<Node> unscanned;
    for (const Node source : std::span(paths_.order()).first(paths_.named_count())) {
      for (const Node entry : graph_.targets(source)) {
        if (entry == kNoNode || owners_[entry] == owners_[source] || is_shared[entry]) continue;
        const HolderIndex owner = owners_[entry];
        // Much refers to a root, such as a class or a thread, without being what keeps it.
        if (paths_.parent(entry) == kNoNode || paths_.parent(entry) == source || is_inside(owners_[source], owner))
          continue;
        std::int64_t& share = shares[{owner, owners_[source]}];
        is_shared[entry] = true;
        for (unscanned = {entry}; !unscanned.empty();) {
          const Node node = unscanned.back();
          unscanned.pop_back();
          share += graph_.bytes(node);
          for (const Node target : graph_.targets(node)) {
            if (target == kNoNode || owners_[target] != owner || is_shared[target]) continue;
            is_shared[target] = true;
            unscanned.push_back(target);
          }
        }
      }
    }
    std::vector<std::int64_t> largest_shares(holders_.size());
    for (const auto& [pair, share] : shares) {
      holders_[pair.first].shared_bytes += share;
      if (share <= largest_shares[pair.first]) continue;
      largest_shares[pair.first] = share;
      holders_[pair.first].sharer = holders_[pair.second].subject;
    }
  }

  /// Goes down for as long as one object leads to most of what the first does.
  Node gathering_point(Node first) const {
    constexpr int kMostSteps = 6;
    Node node = first;
    for (int step = 0; step < kMostSteps; ++step) {
      const std::span<const Node> targets = graph_.targets(node);
      const auto next = std::ranges::find_if(targets, [&](Node target) {
        return target != kNoNode && paths_.parent(target) == node && owners_[target] == owners_[first] &&
               graph_.type_indices[target] != graph_.type_indices[node] && 3 * weights_[target] > 2 * weights_[first];
      });
      if (next == targets.end()) break;
      node = *next;
    }
    return node;
  }

  /// Of a class, or of an instance's class.
  Node loader_of(Node node) const {
    return (graph_.as_class(node) ? *graph_.as_class(node) : graph_.type(node)).loader;
  }

  void explain(HolderIndex index) {
    Holder& holder = holders_[index];
    holder.path = paths_.steps_to(gathering_point(heaviest_[index]));
    const Node above = paths_.parent(heaviest_[index]);
    if (above == kNoNode) return;
    const std::vector<Node> nodes = paths_.nodes_to(above);
    for (const Node node : nodes)
      if (paths_.thread_local_field(node)) holder.thread_local_above = holders_[owners_[node]].subject;

    const Graph::Type* klass = graph_.as_class(above);
    if (!klass || klass->loader == kNoNode) return;
    const Node first = *std::ranges::find_if(
        nodes, [&](Node node) { return node == klass->loader || loader_of(node) == klass->loader; });
    if (paths_.parent(first) != kNoNode || !graph_.as_class(first))
      holder.loader_keeper = holders_[owners_[first]].subject;
  }

  const Graph& graph_;
  const Paths& paths_;
  Column<HolderIndex> owners_;
  Column<std::uint64_t> weights_;
  std::vector<Holder> holders_;
  /// Of each holder's objects. Its parent is another's.
  std::vector<Node> heaviest_;
  std::unordered_map<std::string, HolderIndex> indices_;
};

}  // namespace

std::set<std::string> fields_to_blame(const Graph& graph, const Paths& paths) {
  const Column<std::uint64_t> weights =
      weigh(graph, paths, [&](Node /*parent*/, Node child) { return paths.label(child) != Graph::kReferent; });
  std::vector<double> totals(graph.labels.size()), largest(graph.labels.size());
  for (const Node node : std::span(paths.order()).first(paths.strong_count())) {
    if (paths.parent(node) == kNoNode) continue;
    const LabelIndex label = paths.label(node);
    totals[label] += double(weights[node]);
    largest[label] = std::max(largest[label], double(weights[node]));
  }
  std::set<std::string> fields;
  for (LabelIndex label = 0; label < graph.labels.size(); ++label)
    if (graph.labels[label].is_telling && 3 * largest[label] > 2 * totals[label])
      fields.insert(graph.labels[label].text);
  return fields;
}

std::vector<Holder> find_holders(const Graph& graph, const Paths& paths, const std::set<std::string>& blamed) {
  return Ledger(graph, paths).run(blamed);
}

}  // namespace lab::heap
