#include "lab/heap/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace lab::heap {

Paths::Paths(const Dump& dump, const Graph& graph, const Details& details)
    : dump_(dump),
      graph_(graph),
      details_(details),
      parents_(graph.node_count(), kNoNode),
      ways_(graph.node_count(), kUnreached) {
  entry_value_ =
      std::ranges::find(graph.labels, "java.lang.ThreadLocal$ThreadLocalMap$Entry.value", &Graph::Label::text) -
      graph.labels.begin();
  order_.reserve(graph.node_count());
  const auto add_roots = [&](std::initializer_list<RootKind> kinds) {
    for (const RootKind kind : kinds)
      for (const auto& [node, entry] : graph.roots)
        if (entry.kind == kind) add_root(node, entry);
    spread(false);
  };
  // HotSpot calls only the boot loader's classes roots.
  for (const Graph::Type& type : graph.types)
    if (type.node != kNoNode && is_permanent(type)) add_root(type.node, {.kind = RootKind::loaded_class});
  for (const Node node : graph.running_classes) add_root(node, {.kind = RootKind::loaded_class});
  add_roots({RootKind::loaded_class, RootKind::thread, RootKind::jni_global});
  named_count_ = order_.size();
  add_roots({RootKind::vm});
  add_roots({RootKind::local, RootKind::native_local});
  strong_count_ = order_.size();
  scanned_ = 0;
  spread(true);
}

bool Paths::is_permanent(const Graph::Type& type) const {
  const bool is_hidden = graph_.names[type.name].find("+0x") != std::string::npos;
  return !is_hidden &&
         (type.loader == kNoNode || graph_.class_name(type.loader).starts_with("jdk.internal.loader.ClassLoaders$") ||
          graph_.class_name(type.loader).starts_with("sun.misc.Launcher$"));
}

void Paths::add_root(Node node, const Dump::Root& entry) {
  if (is_reachable(node)) return;
  ways_[node] = roots_.size();
  roots_.push_back(entry);
  order_.push_back(node);
}

void Paths::spread(bool follows_referents) {
  for (; scanned_ < order_.size(); ++scanned_) {
    const Node holder = order_[scanned_];
    for (SlotIndex slot = graph_.first_slots[holder]; slot < graph_.first_slots[holder + 1]; ++slot) {
      const Node target = graph_.slots[slot];
      if (target == kNoNode || is_reachable(target)) continue;
      if (!follows_referents && graph_.label(holder, slot) == Graph::kReferent) continue;
      parents_[target] = holder;
      ways_[target] = slot;
      order_.push_back(target);
    }
  }
}

std::string Paths::thread_name(const Dump::Root& root) const {
  const auto name = details_.thread_names.find(root.thread);
  return name == details_.thread_names.end() ? "a thread" : fmt::format("thread \"{}\"", name->second);
}

std::string Paths::root_family(Node node) const {
  const Dump::Root& root = roots_[ways_[node]];
  switch (root.kind) {
    case RootKind::loaded_class: return "the metadata of classes";
    case RootKind::thread: return thread_name(root);
    case RootKind::jni_global: return "a JNI global reference";
    case RootKind::native_local: return "native code";
    case RootKind::vm: return "the VM";
    case RootKind::local: break;
  }
  const std::string method = dump_.method_of(root);
  return method.empty() ? "a local variable" : "a local variable of " + method;
}

std::string Paths::root_name(Node node) const {
  const Dump::Root& root = roots_[ways_[node]];
  if (root.kind == RootKind::loaded_class) return graph_.describe(node);
  const bool is_on_stack = root.kind == RootKind::local || root.kind == RootKind::native_local;
  return root_family(node) + (is_on_stack ? " in " + thread_name(root) : "");
}

std::optional<std::string> Paths::thread_local_field(Node value) const {
  constexpr int kMostWrappers = 8;
  if (parent(value) == kNoNode || label(value) != entry_value_) return std::nullopt;
  const auto key = graph_.thread_local_keys.find(parent(value));
  Node node = key == graph_.thread_local_keys.end() ? kNoNode : key->second;
  for (int i = 0; i < kMostWrappers && node != kNoNode && parent(node) != kNoNode; ++i, node = parent(node))
    if (const Graph::Label& slot = graph_.labels[label(node)]; slot.is_telling) return slot.text;
  return "java.lang.Thread.threadLocals";
}

std::vector<Node> Paths::nodes_to(Node node) const {
  std::vector<Node> nodes;
  for (; node != kNoNode; node = parent(node)) nodes.push_back(node);
  std::ranges::reverse(nodes);
  return nodes;
}

std::string Paths::step(Node node) const {
  if (const std::optional<std::string> field = thread_local_field(node)) return "the ThreadLocal in " + *field;
  if (label(node) == Graph::kElement) return fmt::format("[{}]", ways_[node] - graph_.first_slots[parent(node)]);
  return label(node) == Graph::kClassOf ? graph_.describe(node) : graph_.labels[label(node)].text;
}

std::vector<std::string> Paths::steps_to(Node node) const {
  constexpr std::size_t kAtEachEnd = 20;
  const std::vector<Node> nodes = nodes_to(node);
  std::vector<std::pair<Node, std::size_t>> runs;
  for (const Node each : std::span(nodes).subspan(1)) {
    const bool repeats = !runs.empty() && label(each) != Graph::kElement && label(each) == label(runs.back().first);
    repeats ? ++runs.back().second : runs.emplace_back(each, 1).second;
  }
  std::vector<std::string> steps{root_name(nodes.front())};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (i == kAtEachEnd && runs.size() > 2 * kAtEachEnd) {
      steps.push_back(fmt::format("({} more)", runs.size() - 2 * kAtEachEnd));
      i = runs.size() - kAtEachEnd;
    }
    const auto [first, times] = runs[i];
    steps.push_back(times == 1 ? step(first) : fmt::format("{} ({} times)", step(first), times));
  }
  return steps;
}

}  // namespace lab::heap
