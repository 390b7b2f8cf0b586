#include "jit/frontend/parser.h"

#include <algorithm>
#include <array>

#include "jit/runtime/helpers.h"
#include "support/remainder.h"
#include "vm/compilation/history.h"
#include "vm/objects/mirrors.h"

namespace jit {
namespace {

using Bytecode = classfile::Op;
using classfile::Operand;

template <class Real>
Real real_remainder(vm::Thread& /*thread*/, Real a, Real b) {
  return support::real_remainder(a, b);
}

/// How often a branch must have gone one way before the other is left out.
constexpr std::uint32_t kCountsToPrune = 30;

}  // namespace

std::vector<Node*> parse(vm::Thread& thread, vm::Compilation& compilation, Graph& graph) {
  Builder builder(graph, graph.entry());
  HeapConstants constants(thread, builder);
  const Parser::Unit unit{thread, compilation, builder, constants};
  Parser(unit, compilation.code, compilation.loop.value_or(0), nullptr).parse_outermost();
  return constants.objects();
}

Parser::Parser(const Unit& unit, vm::MethodCode& code, std::uint32_t start, FrameState* caller)
    : unit_(unit),
      b_(unit.builder),
      code_(code),
      liveness_(code.liveness()),
      caller_(caller),
      flow_(code.code, start),
      blocks_(flow_.block_count()),
      index_(start),
      returns_(b_),
      unwinds_(b_) {}

void Parser::parse_outermost() {
  b_.graph.entry()->position = b_.position = position();
  b_.path.frequency = static_cast<double>(vm::calls_seen(code_) + 1) / static_cast<double>(vm::heat_of(code_) + 1);
  registers_ = parameters();
  check_keeper();
  if (!unit_.compilation.loop) {
    check_stack_and_poll();
    tally(nullptr);
  }

  Node* result = parse_body(registers_);
  if (b_.is_reachable()) b_.end({.op = Op::return_, .inputs = result ? Values{result} : Values{}});
  unwinds_.finish();
  if (b_.is_reachable()) b_.end({Op::return_});
}

Values Parser::parameters() {
  Values registers(code_.code.register_count);
  liveness_.for_each_live_before(index_, [&](Operand live) {
    registers[live.reg] = b_.append({.op = Op::parameter, .type = live.type, .bits = live.reg});
  });
  if (unit_.compilation.loop) return registers;

  std::size_t reg = code_.method.is_static() ? 0 : 1;
  for (const std::string_view descriptor : classfile::Signature(code_.method.descriptor).parameters)
    if (Node* parameter = registers[reg++]) parameter->facts = declared_facts(descriptor);
  if (!code_.method.is_static() && registers[0]) {
    vm::Class& holder = *code_.method.holder;
    registers[0]->facts = {holder.is_interface() ? nullptr : &holder, holder.is(classfile::kFinal), true};
  }
  return registers;
}

/// A weak read, so that a marking which has seen no frame of this code keeps the class all the same.
void Parser::check_keeper() {
  vm::Compilation& compilation = unit_.compilation;
  if (compilation.keeper == code_.method.holder) return;
  compilation.keeper_root = vm::weak_root(unit_.thread, vm::mirror_of(unit_.thread, *compilation.keeper));
  guard(b_.is_not_zero(
      b_.load({Type::reference, kVmMemory, Order::opaque}, b_.pointer(compilation.keeper_root.get()), 0)));
}

/// A method that calls nothing cannot recurse, so it needs neither.
void Parser::check_stack_and_poll() {
  if (std::ranges::none_of(code_.code.instructions, &classfile::Instruction::is_call)) return;

  Node* limit = b_.load({Type::long_, kVmMemory}, b_.thread(), offsetof(vm::Thread, stack_limit));
  Join attention(b_);
  const auto attend_if = [&](Node* condition) {
    const Block* block = b_.path.block;
    attention.add(b_.split(condition, kNever));
    b_.graph.entry_checks.push_back(block->nodes.back());
  };
  attend_if(b_.test(Relation::below, b_.builtin(Builtin::frame_address, Type::long_, {}), limit));
  Node* requests = b_.load({Type::int_, kVmMemory, Order::opaque}, b_.thread(), offsetof(vm::Thread, requests));
  attend_if(b_.is_not_zero(requests));
  Join entered(b_);
  entered.arrive();

  attention.finish();
  call_runtime(helpers::enter_method);
  unwinds_.add(b_.split(b_.is_not_zero(pending_exception()), kNever));
  b_.graph.entry_test = test_assumptions();
  entered.arrive();
  entered.finish();
}

void Parser::tally(FrameState* state) {
  if (unit_.compilation.is_quick) b_.append({.op = Op::tally, .reason = vm::DeoptReason::retired, .state = state});
}

Node* Parser::parse_body(Values registers) {
  frequency_per_count_ = b_.path.frequency / static_cast<double>(std::max<std::int64_t>(vm::calls_seen(code_), 1));
  registers_ = std::move(registers);
  registers_.resize(code_.code.register_count);
  go_to(index_);

  // One pass is enough, unless an irreducible loop is only reached behind its header.
  while (std::ranges::any_of(blocks_, [](const BlockState& state) { return !state.edges.empty(); })) {
    for (const ControlFlow::Block* block : flow_.order())
      if (!blocks_[block->id].edges.empty()) parse_block(*block);
  }
  return returns_.finish();
}

void Parser::parse_block(const ControlFlow::Block& block) {
  unit_.thread.poll();
  index_ = block.start;
  b_.position = position();
  BlockState& state = blocks_[block.id];
  const std::vector<Edge> edges = std::exchange(state.edges, {});
  std::vector<Path> paths;
  for (const Edge& edge : edges) paths.push_back(edge.path);
  b_.merge(paths);

  std::ranges::fill(registers_, nullptr);
  liveness_.for_each_live_before(index_, [&](Operand live) {
    Values values;
    for (const Edge& edge : edges) values.push_back(edge.registers[live.reg]);
    registers_[live.reg] = b_.merge_values(values);
  });
  if (block.is_loop_header) enter_loop(block, state);

  for (; b_.is_reachable() && index_ < block.end; ++index_) parse_instruction();
  go_to(block.end);
}

void Parser::enter_loop(const ControlFlow::Block& block, BlockState& state) {
  double frequency = b_.path.frequency;
  if (const Bytecode last = code_.code.instructions[block.end - 1].op;
      last == Bytecode::branch || last == Bytecode::branch_zero) {
    const auto& counts = code_.steps[block.end - 1].profile;
    frequency = std::max(frequency, (static_cast<double>(counts[0]) + counts[1]) * frequency_per_count_);
  }
  const bool can_resume = flow_.is_reducible() && instruction().op != Bytecode::catch_;
  if (can_resume) b_.path.block->loop_entry = state_before();
  state.loop_header = b_.open_block();
  b_.jump(state.loop_header);
  b_.path = {state.loop_header, nullptr, frequency};

  liveness_.for_each_live_before(index_, [&](Operand live) {
    if (!block.assigned[live.reg]) return;
    registers_[live.reg] = b_.append({Op::phi, live.type, {registers_[live.reg]}});
    state.loop_phis.emplace_back(live.reg, registers_[live.reg]);
  });
  tally(can_resume ? checkpoint() : nullptr);
}

void Parser::go_to(std::uint32_t index) {
  if (!b_.is_reachable()) return;
  BlockState& target = blocks_[flow_.block_at(index).id];
  if (!target.loop_header) return target.edges.push_back({std::exchange(b_.path, {}), registers_});
  for (const auto& [reg, phi] : target.loop_phis) phi->inputs.push_back(registers_[reg]);
  b_.jump(target.loop_header);
}

Values Parser::arguments() const {
  Values values;
  for (const Operand argument : code_.code.arguments(instruction())) values.push_back(registers_[argument.reg]);
  return values;
}

Node* Parser::remember(Node* refinement) {
  if (Node* value = refinement->refined_value()) std::ranges::replace(registers_, value, refinement);
  return refinement;
}

void Parser::parse_instruction() {
  const classfile::Instruction& in = instruction();
  if (in.names_pool_entry() && !in.tests_type() && !step().linked<void>()) return leave_unlinked();
  const auto relation = static_cast<Relation>(in.condition);

  switch (in.op) {
    case Bytecode::move: return set_result(operand_a());
    case Bytecode::constant: return set_result(unit_.constants.primitive(in.type, in.constant));
    case Bytecode::load_constant: return load_constant(*step().linked<gc::Slot>());

    case Bytecode::add:
    case Bytecode::subtract:
    case Bytecode::multiply:
    case Bytecode::shift_left:
    case Bytecode::shift_right:
    case Bytecode::shift_right_unsigned:
    case Bytecode::and_:
    case Bytecode::or_:
    case Bytecode::xor_: return set_result(b_.arithmetic(in.op, operand_a(), operand_b()));
    case Bytecode::divide:
    case Bytecode::remainder: return divide();
    case Bytecode::add_constant:
      return set_result(b_.arithmetic(Bytecode::add, operand_a(), b_.constant(Type::int_, in.constant)));
    case Bytecode::negate: return set_result(b_.negate(operand_a()));
    case Bytecode::convert: return set_result(b_.convert(operand_a(), in.to));
    case Bytecode::compare: return set_result(b_.compare(operand_a(), operand_b(), in.constant));

    case Bytecode::jump: return go_to(in.index);
    case Bytecode::branch: return branch(b_.test(relation, operand_a(), operand_b()));
    case Bytecode::branch_zero: return branch(b_.test(relation, operand_a(), b_.constant(in.type, 0)));
    case Bytecode::switch_: return switch_on(operand_a());
    case Bytecode::return_: return return_from_method();
    case Bytecode::throw_: set_pending_exception(non_null(operand_a())); return dispatch_exception();
    case Bytecode::catch_:
      set_result(b_.refine(pending_exception(), {.is_non_null = true}));
      return set_pending_exception(b_.null());

    case Bytecode::get_field:
    case Bytecode::put_field:
    case Bytecode::get_static:
    case Bytecode::put_static: return access_field(*step().linked<vm::Field>());
    case Bytecode::array_load: return load_element();
    case Bytecode::array_store: return store_element();
    case Bytecode::array_length: return set_result(b_.length_of(non_null(operand_a())));

    case Bytecode::new_object: return set_result(new_object(*step().linked<vm::Class>()));
    case Bytecode::new_array: return set_result(new_array(*step().linked<vm::Class>(), operand_a()));
    case Bytecode::new_multi_array: return set_result(new_multi_array(*step().linked<vm::Class>()));
    case Bytecode::check_cast:
    case Bytecode::instance_of: return test_type();
    case Bytecode::monitor_enter: return use_monitor(true);
    case Bytecode::monitor_exit: return use_monitor(false);

    case Bytecode::invoke_virtual:
    case Bytecode::invoke_special:
    case Bytecode::invoke_static:
    case Bytecode::invoke_interface:
    case Bytecode::invoke_dynamic: return invoke();
  }
}

void Parser::divide() {
  Node* divisor = operand_b();
  const Type type = divisor->type;
  if (type == Type::int_ || type == Type::long_) {
    divisor = check(b_.is_not_zero(divisor), divisor, {}, [&] { call_runtime(helpers::throw_division_by_zero); });
  } else if (instruction().op == Bytecode::remainder) {
    return set_result(type == Type::float_ ? b_.call_leaf(real_remainder<float>, type, {operand_a(), divisor})
                                           : b_.call_leaf(real_remainder<double>, type, {operand_a(), divisor}));
  }
  set_result(b_.arithmetic(instruction().op, operand_a(), divisor));
}

void Parser::branch(Node* condition) {
  const std::array targets{instruction().index, index_ + 1};
  if (condition->is_constant()) return go_to(targets[condition->bits ? 0 : 1]);
  const std::array<double, 2> counts{static_cast<double>(step().profile[0]), static_cast<double>(step().profile[1])};

  // Along one arm of a comparison with null, more is known about the reference.
  const bool tests_null = instruction().op == Bytecode::branch_zero && instruction().type == Type::reference;
  const std::size_t non_null_arm = instruction().condition == classfile::Condition::equal ? 1 : 0;
  const auto learns = [&](std::size_t arm) { return tests_null && arm == non_null_arm; };
  const Facts non_null_facts = operand_a()->facts.without_null();

  for (const std::size_t arm : {0, 1}) {
    // A loop's exit stays: it is nearly always taken in the end, and it shows how far the counter goes.
    if (!may_speculate() || counts[1 - arm] > 0 || counts[arm] < kCountsToPrune ||
        flow_.leaves_loop(index_, targets[1 - arm]))
      continue;
    Node* holds = arm == 0 ? condition : b_.opposite(condition);
    learns(arm) ? remember(guard(holds, operand_a(), non_null_facts)) : guard(holds);
    b_.path.frequency = counts[arm] * frequency_per_count_;
    return go_to(targets[arm]);
  }

  const auto probability = static_cast<float>((counts[0] + 0.5) / (counts[0] + counts[1] + 1));
  const std::vector<Path> paths = b_.end({.op = Op::branch, .inputs = {condition}, .probability = probability}, 2);
  const Values registers = registers_;
  for (const std::size_t arm : {0, 1}) {
    b_.path = paths[arm];
    b_.path.frequency = counts[arm] * frequency_per_count_;
    registers_ = registers;
    if (learns(arm)) remember(b_.refine(operand_a(), non_null_facts));
    go_to(targets[arm]);
  }
}

void Parser::switch_on(Node* key) {
  const classfile::Switch& table = code_.code.switches[instruction().index];
  Values inputs{key};
  std::vector<std::uint32_t> targets;
  for (const classfile::Switch::Case& each : table.cases) {
    if (key->is_constant(each.key)) return go_to(each.target);
    if (each.target == table.otherwise) continue;
    inputs.push_back(b_.int_constant(each.key));
    targets.push_back(each.target);
  }
  if (key->is_constant()) return go_to(table.otherwise);
  targets.push_back(table.otherwise);

  // Switches have no profile. A few cases usually take most of the runs, so none is taken for much colder than that.
  const double frequency = b_.path.frequency / static_cast<double>(std::min<std::size_t>(targets.size(), 4));
  const std::vector<Path> paths = b_.end({.op = Op::switch_, .inputs = std::move(inputs)}, targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) {
    b_.path = {paths[i].block, paths[i].checkpoint, frequency};
    go_to(targets[i]);
  }
}

void Parser::return_from_method() {
  // JLS 17.5: whoever sees the object must see its final fields.
  if (has_written_final_) b_.fence(Order::plain);
  returns_.arrive(instruction().type == Type::void_ ? nullptr : operand_a());
}

}  // namespace jit
