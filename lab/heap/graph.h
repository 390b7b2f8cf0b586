/// The objects of a dump and the references between them, in 12 bytes for each object and 4 for each slot.
///
/// A Reference's referent counts only if it is not strongly reachable. So a weak path never hides a strong one, and a
/// soft cache still retains what it alone holds.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "lab/heap/column.h"
#include "lab/heap/dump.h"

namespace lab::heap {

/// An object, by its place in the dump. Classes are objects too.
using Node = std::uint32_t;
inline constexpr Node kNoNode = UINT32_MAX;
/// Indices into the vectors of a Graph.
using SlotIndex = std::uint32_t;
using LabelIndex = std::uint32_t;
using NameIndex = std::uint32_t;

struct Graph {
  /// What a slot is called: "java.util.HashMap.table".
  struct Label {
    std::string text;
    /// Whether a programmer would look there for a leak: any static field, and the others outside the JDK.
    bool is_telling = false;
  };
  static constexpr LabelIndex kElement = 0;
  static constexpr LabelIndex kClassOf = 1;
  static constexpr LabelIndex kReferent = 2;

  struct Type {
    NameIndex name = 0;
    bool is_array = false;
    Node node = kNoNode;
    Node loader = kNoNode;
    std::vector<LabelIndex> labels;         ///< of an instance's slots
    std::vector<LabelIndex> static_labels;  ///< of the slots of `node`
  };
  struct Root {
    Node node;
    Dump::Root entry;
  };

  /// Classes of one name share it, whatever their loaders.
  std::vector<std::string> names;
  std::vector<Label> labels;
  std::vector<Type> types;
  std::unordered_map<Node, std::uint32_t> type_by_class;

  Column<std::uint32_t> type_indices;
  Column<std::uint32_t> sizes;  ///< in units of kAlignment
  Column<SlotIndex> first_slots;
  /// kNoNode for null. The last of an instance or an object array is its class.
  Column<Node> slots;

  std::vector<Root> roots;
  std::vector<Node> running_classes;
  /// The ThreadLocal of each entry in a thread's map.
  std::unordered_map<Node, Node> thread_local_keys;

  static constexpr std::uint64_t kAlignment = 8;

  Node node_count() const { return Node(sizes.size()); }
  std::uint64_t bytes(Node node) const { return sizes[node] * kAlignment; }
  const Type& type(Node node) const { return types[type_indices[node]]; }
  const std::string& class_name(Node node) const { return names[type(node).name]; }
  /// Null unless the object is a class.
  const Type* as_class(Node node) const;
  /// Its class's name, or "class NAME".
  std::string describe(Node node) const;

  std::span<const Node> targets(Node node) const {
    return {slots.data() + first_slots[node], slots.data() + first_slots[node + 1]};
  }
  LabelIndex label(Node holder, SlotIndex slot) const;
  /// kNoNode if the object is that, or has no such field.
  Node follow(Node holder, std::string_view field) const;
};

Graph read_graph(Dump& dump);

/// By the name of its package.
bool is_in_jdk(std::string_view class_name);

}  // namespace lab::heap
