/// A shortest path from a named root to each object, and a strong one if there is any. Together they are a tree.
///
/// A path starts in the VM's tables, or else at a local variable, only if there is no other. Compiled code may have the
/// leaking collection as a constant, and a program that runs out of memory has it in hand: neither is what keeps it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/heap/details.h"

namespace lab::heap {

class Paths {
public:
  Paths(const Dump& dump, const Graph& graph, const Details& details);

  /// The reachable objects, each after its parent. The first named_count() hang from a class, a thread or JNI, and the
  /// first strong_count() are strongly reachable.
  const Column<Node>& order() const { return order_; }
  std::size_t named_count() const { return named_count_; }
  std::size_t strong_count() const { return strong_count_; }
  bool is_reachable(Node node) const { return ways_[node] != kUnreached; }
  /// kNoNode for a root.
  Node parent(Node node) const { return parents_[node]; }
  /// Of the slot in its parent.
  LabelIndex label(Node node) const { return graph_.label(parents_[node], ways_[node]); }

  /// For a root: "class Main", or "a local variable of Main.run in thread "main"". The second leaves out what differs
  /// between roots of a kind.
  std::string root_name(Node node) const;
  std::string root_family(Node node) const;
  /// For a thread's value of a ThreadLocal: the field that holds the ThreadLocal, or else the thread's own.
  std::optional<std::string> thread_local_field(Node value) const;

  /// The objects from the root to this one.
  std::vector<Node> nodes_to(Node node) const;
  /// The root's name and then the slots, with repetitions folded, and the middle left out if there are very many.
  std::vector<std::string> steps_to(Node node) const;

private:
  static constexpr std::uint32_t kUnreached = UINT32_MAX;

  void add_root(Node node, const Dump::Root& entry);
  void spread(bool follows_referents);
  bool is_permanent(const Graph::Type& type) const;
  std::string thread_name(const Dump::Root& root) const;
  std::string step(Node node) const;

  const Dump& dump_;
  const Graph& graph_;
  const Details& details_;
  std::vector<Dump::Root> roots_;
  Column<Node> order_;
  std::size_t scanned_ = 0;
  std::size_t named_count_ = 0;
  std::size_t strong_count_ = 0;
  Column<Node> parents_;
  /// The slot that leads to each object, or a root's index.
  Column<std::uint32_t> ways_;
  LabelIndex entry_value_ = UINT32_MAX;
};

}  // namespace lab::heap
