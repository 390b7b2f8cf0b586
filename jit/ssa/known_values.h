/// What a walk over the blocks, in reverse postorder, has already computed, tested, loaded or stored.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "jit/ssa/loops.h"

namespace jit {

/// Constants must be unique, so that equal inputs are the same node.
class KnownValues {
public:
  KnownValues(const Graph& graph, const Dominators& dominators)
      : dominators_(dominators), memory_at_end_(graph.block_count()) {}

  void enter(const Block& block);
  void leave();

  /// An earlier node that has the same value, or null. Also notes what the node does to memory.
  Node* find_or_add(Node& node);

  /// From here on, in this block and those that it dominates.
  void learn(Node& condition, bool holds);
  std::optional<bool> outcome_of(Node& condition) const;

private:
  /// The operation, its immediate operand and its inputs.
  using Key = std::array<std::uint64_t, 5>;
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof(key)});
    }
  };
  template <class T>
  using Table = std::unordered_multimap<Key, T, Hash>;
  static Key key_of(const Node& node);
  /// A test has the same key as its opposite. Says which of the two this is.
  static std::pair<Key, bool> question_of(Node& condition);

  /// What one place in memory holds.
  struct Content {
    Node* base;
    Node* index;
    std::int64_t offset;
    Alias alias;
    Node* value;

    bool operator==(const Content&) const = default;
  };
  Node* find_or_add_content(Node& access, Node* value);
  void note_store(Node& store);

  const Dominators& dominators_;
  const Block* block_ = nullptr;
  Table<Node*> computed_;
  Table<std::pair<const Block*, bool>> answers_;
  std::vector<Content> memory_;
  std::vector<std::vector<Content>> memory_at_end_;  ///< by block id; empty until it has been left
};

}  // namespace jit
