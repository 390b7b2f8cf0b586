/// Turns a method's register form into SSA form. Each inlined call has a Parser of its own.
///
/// An exception stays in Thread::pending_exception until a `catch_` takes it, so it needs no value in the graph.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "jit/frontend/control_flow.h"
#include "jit/frontend/heap_constants.h"
#include "jit/ssa/builder.h"

namespace jit {

/// Fills an empty graph, and gives the objects that it was made from. May change the compilation's keeper. A safepoint.
std::vector<Node*> parse(vm::Thread& thread, vm::Compilation& compilation, Graph& graph);

using Values = std::vector<Node*>;

inline constexpr Access kVmConstant{Type::long_, kVmMemory, Order::immutable};

class Parser {
public:
  /// What all the parsers of one compilation share.
  struct Unit {
    vm::Thread& thread;
    vm::Compilation& compilation;
    Builder& builder;
    HeapConstants& constants;
  };

  Parser(const Unit& unit, vm::MethodCode& code, std::uint32_t start, FrameState* caller);
  void parse_outermost();

private:
  friend class Intrinsics;

  struct Edge {
    Path path;
    Values registers;
  };
  struct BlockState {
    std::vector<Edge> edges;  ///< those that have arrived, until the block is parsed
    Block* loop_header = nullptr;
    std::vector<std::pair<classfile::Register, Node*>> loop_phis;
  };

  // parser.cpp
  Values parameters();
  void check_stack_and_poll();
  void check_keeper();
  void tally(FrameState* state);
  /// Goes on after the method's returns, with its result. The paths that throw are left in `unwinds_`.
  Node* parse_body(Values registers);
  void parse_block(const ControlFlow::Block& block);
  void enter_loop(const ControlFlow::Block& block, BlockState& state);
  void go_to(std::uint32_t index);
  void parse_instruction();
  void divide();
  void branch(Node* condition);
  void switch_on(Node* key);
  void return_from_method();

  const classfile::Instruction& instruction() const { return code_.code.instructions[index_]; }
  const vm::Step& step() const { return code_.steps[index_]; }
  Node* operand_a() const { return registers_[instruction().a]; }
  Node* operand_b() const { return registers_[instruction().b]; }
  Values arguments() const;
  void set_result(Node* value) { registers_[instruction().dst] = value; }
  /// From here on, the registers that hold the value hold its refinement.
  Node* remember(Node* refinement);
  bool may_speculate() const { return unit_.compilation.may_speculate; }

  // exits.cpp
  FrameState* position();
  FrameState* state_before();
  FrameState* state_across();
  FrameState* checkpoint();
  /// Deoptimises unless the condition holds. The instruction must have had no effect yet.
  Node* guard(Node* condition, Node* value = nullptr, Facts facts = {});
  /// Deoptimises if an assumption has fallen.
  Node* test_assumptions();
  /// Like guard(), unless the instruction has thrown before: then `raise` calls a helper that throws.
  Node* check(Node* condition, Node* value, Facts facts, support::FunctionRef<void()> raise);
  Node* non_null(Node* reference);
  /// `body` must end its path.
  void leave_if(Node* condition, support::FunctionRef<void()> body);
  /// Ends the path at an instruction that the interpreter has not linked.
  void leave_unlinked();
  void check_exception();
  void dispatch_exception();
  Node* pending_exception();
  void set_pending_exception(Node* exception);

  /// The caller deals with any exception.
  template <class Function>
  Node* call_runtime(Function* function, Values arguments = {}, Type type = Type::void_) {
    return b_.append({.op = Op::call_runtime,
                      .type = type,
                      .inputs = std::move(arguments),
                      .bits = reinterpret_cast<std::intptr_t>(function),
                      .state = position()});
  }

  // objects.cpp
  void ensure_initialized(vm::Class& klass);
  void load_constant(gc::Slot& root);
  void access_field(vm::Field& field);
  Node* call_site_target(Node* site, const vm::Field& field);
  Path split_off_collection();
  Node* load_field(Node* holder, const vm::Field& field);
  /// Reads a weak field for a comparison, which keeps nothing alive.
  Node* peek(Node* holder, const vm::Field& field);
  void clear_referent(Node* reference, const vm::Field& referent);
  Node* checked_index(Node* array);
  void load_element();
  void store_element();
  Node* new_object(vm::Class& klass);
  Node* new_array(vm::Class& klass, Node* length);
  Node* new_multi_array(vm::Class& klass);
  Node* allocated(Node* object, vm::Class& klass);
  void use_monitor(bool enters);

  // type_checks.cpp
  struct SeenClasses {
    std::vector<vm::Class*> classes;
    bool is_complete;
    bool has_favourite = false;  ///< there are many, but most receivers have the first
  };
  static Facts declared_facts(std::string_view descriptor);
  bool may_depend_on(vm::Class& klass) const;
  SeenClasses seen_classes() const;
  Node* guard_class(Node* object, vm::Class& klass);
  Node* as_profiled(Node* reference);
  /// Runs `body` on the reference unless it is null, when the result is `if_null`.
  Node* unless_null(Node* reference, Node* if_null, support::FunctionRef<Node*(Node*)> body);
  void test_type();
  Node* instance_of(Node* reference, vm::Class& klass);
  void check_cast(vm::Class& klass);
  void check_store(Node* array, Node* value);

  // calls.cpp. Each of these may end the path.
  void invoke();
  Node* call_selected(vm::Method& resolved, vm::Class* interface, Values arguments, const SeenClasses& seen);
  Node* vtable_entry(Node* klass, const vm::Method& method);
  Node* call_through_table(vm::Method& resolved, vm::Class* interface, Values arguments);
  Node* call_direct(vm::Method& target, Values arguments);
  Node* call_linker(vm::Method& linker, Values arguments);
  Node* load_basic_target(Node* handle);
  Node* call_entry(Node* method, Values arguments);
  bool should_inline(vm::Method& target) const;
  Node* inline_call(vm::MethodCode& callee, Values arguments);

  const Unit& unit_;
  Builder& b_;
  vm::MethodCode& code_;
  const classfile::Liveness& liveness_;
  FrameState* const caller_;
  const ControlFlow flow_;
  std::vector<BlockState> blocks_;

  std::uint32_t index_;
  Values registers_;
  /// What one count in this method's profile adds to a Path::frequency.
  double frequency_per_count_ = 0;
  bool has_written_final_ = false;
  Join returns_;
  Join unwinds_;
};

}  // namespace jit
