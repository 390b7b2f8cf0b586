/// The compiler's own SSA form: blocks of nodes, in which every check that Java implies has been made explicit.
///
/// A node that is only safe after a check takes that check's *result* as its input: a load reads from the guard that
/// found its object non-null. So a node may move wherever its inputs are available, as far as memory allows.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "classfile/register_code.h"
#include "support/function_ref.h"
#include "vm/compilation/compiler.h"
#include "vm/core/handle.h"

namespace jit {

/// Values are int_, long_ (native pointers too), float_, double_ or reference; conditions are boolean.
using classfile::Type;

struct Block;
struct Node;

enum class Op : std::uint8_t {
  // These four are in no block.
  constant,  ///< `bits`
  object,    ///< a constant reference
  thread,    ///< the vm::Thread
  scalars,   ///< an object that is not allocated. Only frame states name it

  parameter,  ///< number `bits`; in loop code, that register of the interpreter's frame
  phi,        ///< one input for each predecessor
  refine,     ///< its input, of which more is known here

  // Pure.
  arithmetic,   ///< `arithmetic`, from add to compare; the NaN result of a compare is `bits`
  test,         ///< inputs[0] `relation` inputs[1]; `bits` if either is NaN
  builtin,      ///< `builtin`
  is_subtype,   ///< of two classes
  find_itable,  ///< class, interface, and its slot's offset: the class's vm::Itable for it, or an empty one

  // The address is inputs[0] + `bits` + inputs[1], as `access` scales it.
  load,
  store,             ///< of inputs[2]
  exchange,          ///< with inputs[2]; gives the old value, like the next two
  fetch_add,         ///< of inputs[2]
  compare_exchange,  ///< expects inputs[2], stores inputs[3]
  fence,             ///< of `access.order`
  copy,              ///< from, its offset, to, its offset, bytes. They hold no references, and may overlap
  keep_alive,

  /// Deoptimises to `state` unless inputs[0] holds. Gives inputs[1], if there is one. With no inputs, it tests that
  /// none of the compilation's assumptions has fallen.
  guard,
  /// Only in quick code: counts its work. With a `state`, it deoptimises to that once the code is out of use.
  tally,

  // Safepoints, at the position `state`.
  poll,          ///< only in a loop that cannot leave its poll to the back end
  allocate,      ///< class, size in bytes and, for an array, length. Null if it throws
  call,          ///< the vm::Method, then its arguments
  call_runtime,  ///< the function `bits`, with the thread and the inputs

  call_leaf,  ///< the same, for a function that is no safepoint

  // One of these ends each block.
  jump,
  branch,      ///< to the first successor if its input holds
  switch_,     ///< the value, then the keys. The last successor is the default
  return_,     ///< with no input if the method is void or an exception is pending
  deoptimize,  ///< to `state`
};

/// The first six are classfile::Condition's.
enum class Relation : std::uint8_t { equal, not_equal, less, greater_equal, greater, less_equal, below, above_equal };
constexpr Relation negated(Relation relation) { return Relation(std::uint8_t(relation) ^ 1); }

enum class Builtin : std::uint8_t {
  sqrt,
  abs,
  floor,
  ceil,
  rint,
  fma,
  min,
  max,
  multiply_high,
  unsigned_multiply_high,
  leading_zeros,
  trailing_zeros,
  bit_count,
  reverse_bytes,
  raw_bits,
  frame_address,
};

enum class Order : std::uint8_t {
  immutable,  ///< never changes once it can be read
  plain,
  unchecked,  ///< plain, but only safe where it stands
  opaque,     ///< happens exactly as often as the program says
  acquire_release,
  sequential,
};

/// Accesses with different aliases never overlap: a vm::Field's address, an element Type, or one of these.
using Alias = std::uintptr_t;
inline constexpr Alias kAnyMemory = 0;
inline constexpr Alias kVmMemory = 1;

struct Access {
  Type type = Type::void_;  ///< as it is in memory
  Alias alias = kAnyMemory;
  Order order = Order::plain;
  std::uint8_t index_shift = 0;
};

inline Access access_to_elements(Type type) {
  return {type, static_cast<Alias>(type), Order::plain, static_cast<std::uint8_t>(classfile::size_shift(type))};
}

/// What is known about a reference.
struct Facts {
  vm::Class* klass = nullptr;  ///< unless it is null, it is an instance of this
  bool is_exact = false;
  bool is_non_null = false;

  Facts without_null() const { return {klass, is_exact, true}; }
};

/// What the interpreter must be given in place of an Op::scalars.
struct ObjectState {
  struct Field {
    std::uint32_t offset;
    Type type;
    Node* value;
  };
  Node* object;
  vm::Class* klass;
  std::int32_t length;
  Node* lock_count;
  std::vector<Field> fields;  ///< the others are zero
  Node* existing;             ///< unless this is null when the code runs, it is the object, and none is made
};

/// A place in the bytecode, with the live registers if the interpreter may have to carry on from there.
struct FrameState {
  struct Value {
    classfile::Register reg;
    Node* node;
  };

  vm::MethodCode* code;
  std::uint32_t index;
  FrameState* caller;  ///< the call that this method was inlined at
  std::vector<Value> values;
  /// Only in an innermost state, and for its callers too, since their objects change while it runs.
  std::vector<ObjectState> objects;
};

struct Node {
  Op op;
  Type type = Type::void_;
  std::vector<Node*> inputs;
  std::int64_t bits = 0;

  classfile::Op arithmetic{};
  Relation relation{};
  Builtin builtin{};
  Access access;
  vm::DeoptReason reason{};
  FrameState* state = nullptr;
  float probability = 0.5;  ///< that a branch's condition holds
  Facts facts;
  /// Of a guard that cannot fail while this method has no override.
  const vm::Method* sole_method = nullptr;
  /// Of a load whose result another thread relies on being read again after each safepoint.
  bool is_watched = false;
  /// Of an allocation that has been sunk as far as it can be.
  bool is_pinned = false;

  /// An object is held by a handle while the graph is built, and by a root if the code turns out to need it.
  vm::Handle object;
  gc::Slot* root = nullptr;
  std::uint8_t stable_dimensions = 0;  ///< levels of this array whose elements are constants once they are set

  std::uint32_t id = 0;
  Block* block = nullptr;

  bool is_constant() const { return op == Op::constant; }
  bool is_constant(std::int64_t value) const { return is_constant() && bits == value; }
  bool is_pure() const { return op >= Op::arithmetic && op <= Op::find_itable; }
  bool can_deoptimize() const { return op == Op::guard || op == Op::deoptimize || (op == Op::tally && state); }
  bool tests_assumptions() const { return op == Op::guard && inputs.empty(); }
  bool is_safepoint() const { return op >= Op::poll && op <= Op::call_runtime; }
  /// Whether running it twice could be told from running it once.
  bool has_effect() const { return op >= Op::store && op <= Op::call_leaf && op != Op::guard && op != Op::tally; }

  /// The value that this guard or refinement passes on, or null.
  Node* refined_value() const {
    return op == Op::refine ? inputs[0] : op == Op::guard && inputs.size() == 2 ? inputs[1] : nullptr;
  }
  Node* unrefined() { return refined_value() ? refined_value()->unrefined() : this; }

  template <class T>
  T* pointer() const {
    return reinterpret_cast<T*>(bits);
  }
};

struct Block {
  std::uint32_t id;
  std::vector<Node*> nodes;  ///< phis first
  std::vector<Block*> predecessors;
  std::vector<Block*> successors;
  /// Where a thread is said to be if it stops at a poll here.
  FrameState* position = nullptr;
  /// Set if the block does nothing but enter a loop: the state at the start of the first iteration.
  FrameState* loop_entry = nullptr;
  double frequency = 1;  ///< as in Path
};

class Graph {
public:
  Graph() { add_block(); }
  Graph(const Graph&) = delete;

  Block* entry() { return &blocks_.front(); }
  Block* add_block();
  /// The node is in no block yet.
  Node* add(Node node);
  FrameState* add(FrameState state) { return &states_.emplace_back(std::move(state)); }
  static void connect(Block* from, Block* to);
  /// Also takes that edge's input from each phi. The terminator of `from` is the caller's to mend.
  static void disconnect(Block* from, Block* to);

  /// The test of the assumptions that follows the poll on entry. It is there only to spare later ones.
  Node* entry_test = nullptr;
  /// A result of Integer.valueOf or one of its kin, where that may come from its cache.
  struct Box {
    Node* phi;
    Node* value;
    const vm::Field* field;
  };
  std::vector<Box> boxes;
  /// The branches on entry that check the stack and poll.
  std::vector<Node*> entry_checks;
  /// Whether accesses outside the heap are followed by a test of Thread::has_faulted.
  bool tests_for_faults = false;

  /// Ids are below these.
  std::size_t node_count() const { return nodes_.size(); }
  std::size_t block_count() const { return blocks_.size(); }

  /// Each block comes after its predecessors, except across an edge that closes a cycle.
  std::vector<Block*> reverse_postorder();
  /// Changes every input and frame state to what `replacement` gives for it.
  void replace_uses(support::FunctionRef<Node*(Node*)> replacement);

private:
  std::deque<Node> nodes_;
  std::deque<Block> blocks_;
  std::deque<FrameState> states_;
};

/// The same as Graph::replace_uses, for one state without its callers.
void replace_values(FrameState& state, support::FunctionRef<Node*(Node*)> replacement);
/// The values that a state and its callers hand to the interpreter.
void for_each_value(const FrameState& state, support::FunctionRef<void(Node*)> visit);
/// The node's inputs, and the values that it hands to the interpreter if it deoptimises.
void for_each_use(const Node& node, support::FunctionRef<void(Node*)> visit);

/// Whether `condition` is a test that may be made again after so many nodes of the block. A weak field's object may
/// have been read only for the comparison, and must not live on across a safepoint.
bool may_repeat_test(const Node& condition, const Block& block, std::size_t nodes_before);

std::string to_text(Graph& graph);

}  // namespace jit
