/// Appends nodes to a graph, and folds them as it goes.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "jit/ssa/graph.h"

namespace jit {

/// An open end of the graph.
struct Path {
  Block* block = nullptr;  ///< null if control never gets here
  /// A state from which the interpreter could get here without repeating an effect. All guards up to the next effect
  /// share it, and with it their exit.
  FrameState* checkpoint = nullptr;
  /// Estimated runs for each unit of the compiled method's heat.
  double frequency = 1;
};

inline constexpr float kNever = 0;
inline constexpr float kRarely = 0.01F;

class Builder {
public:
  Builder(Graph& graph, Block* start) : graph(graph), path{start} {}

  Graph& graph;
  Path path;
  /// For the blocks that are opened from now on.
  FrameState* position = nullptr;

  bool is_reachable() const { return path.block != nullptr; }
  Node* append(Node node);

  Node* constant(Type type, std::int64_t bits);
  Node* int_constant(std::int32_t value) { return constant(Type::int_, value); }
  Node* long_constant(std::int64_t value) { return constant(Type::long_, value); }
  Node* pointer(const void* value) { return long_constant(reinterpret_cast<std::intptr_t>(value)); }
  Node* null() { return constant(Type::reference, 0); }
  Node* thread();

  Node* arithmetic(classfile::Op op, Node* a, Node* b);
  Node* negate(Node* value);
  /// Also from a condition to the int 0 or 1.
  Node* convert(Node* value, Type to);
  Node* compare(Node* a, Node* b, std::int64_t if_unordered);
  Node* test(Relation relation, Node* a, Node* b);
  Node* is_zero(Node* value) { return test(Relation::equal, value, constant(value->type, 0)); }
  Node* is_not_zero(Node* value) { return test(Relation::not_equal, value, constant(value->type, 0)); }
  Node* opposite(Node* condition);
  Node* builtin(Builtin builtin, Type type, std::vector<Node*> inputs);
  Node* refine(Node* value, Facts facts);

  /// `index` may be null.
  Node* load(Access access, Node* base, std::int64_t offset, Node* index = nullptr);
  void store(Access access, Node* base, std::int64_t offset, Node* index, Node* value);
  /// Order::plain only keeps earlier stores before later ones.
  void fence(Order order) { append({.op = Op::fence, .access = {.order = order}}); }

  /// These take objects that are not null.
  Node* class_of(Node* object);
  Node* length_of(Node* array);
  Node* is_instance(Node* object, vm::Class& klass);
  Node* is_subtype(Node* klass, Node* super);
  Node* find_itable(Node* klass, const vm::Class& interface);

  template <class Function>
  Node* call_leaf(Function* function, Type type, std::vector<Node*> arguments) {
    return append({Op::call_leaf, type, std::move(arguments), reinterpret_cast<std::intptr_t>(function)});
  }

  /// Returns the path on which the condition holds, and goes on along the other. Either may be unreachable.
  Path split(Node* condition, float probability);
  /// Ends the block, and gives a path to each of its successors.
  std::vector<Path> end(Node terminator, std::size_t successors = 0);
  void jump(Block* target);
  Block* open_block();

  /// Continues where the paths meet. Unless there is only one, that is a new block.
  void merge(std::span<const Path> paths);
  /// Straight after merge(), the value that is `values[i]` along path i.
  Node* merge_values(std::span<Node* const> values);

private:
  std::map<std::pair<Type, std::int64_t>, Node*> constants_;
  Node* thread_ = nullptr;
};

/// Collects the arms of a choice, each with its result if there is one.
class Join {
public:
  explicit Join(Builder& builder) : builder_(builder) {}

  /// Ends the builder's path here.
  void arrive(Node* value = nullptr) { add(std::exchange(builder_.path, {}), value); }
  void add(Path path, Node* value = nullptr);
  /// Continues after the arms. Null if they have no results, or if none arrived.
  Node* finish();

private:
  Builder& builder_;
  std::vector<Path> paths_;
  std::vector<Node*> values_;
};

}  // namespace jit
