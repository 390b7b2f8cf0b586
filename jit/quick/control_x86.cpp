// Conditions, guards, and the ends of blocks.
#include <algorithm>

#include "jit/quick/generator.h"

namespace jit::quick {
namespace {

/// By Relation.
constexpr std::array kIntegerConditions{When::equal,   When::not_equal,  When::less,  When::greater_equal,
                                        When::greater, When::less_equal, When::below, When::above_equal};

bool is_part_of_test(const Node* operand) { return operand->op == Op::load && !operand->block; }

}  // namespace

When Generator::evaluate(Node* condition) {
  if (condition->op == Op::test && !condition->block) return compare_operands(*condition);
  const Place reg = registers_.use(condition);
  test(half(reg), half(reg));
  return When::not_equal;
}

When Generator::compare_operands(const Node& test) {
  const Type type = test.inputs[0]->type;
  if (!is_real(type)) return compare_integers(test);
  const Place a = registers_.use(test.inputs[0]);
  return compare_reals(test.relation, a, registers_.use(test.inputs[1]), type, test.bits != 0);
}

When Generator::compare_integers(const Node& node) {
  Node* a = node.inputs[0];
  Node* b = node.inputs[1];
  const Type type = a->type;
  if (is_part_of_test(a)) {
    const RegExp address = address_of(*a);
    const Xbyak::Address memory = is_wide(a->access.type) ? qword[address] : dword[address];
    is_immediate(b) ? cmp(memory, immediate(b)) : cmp(memory, sized(registers_.use(b), type));
  } else if (const Xbyak::Reg32e left = sized(registers_.use(a), type); is_part_of_test(b)) {
    const RegExp address = address_of(*b);
    is_wide(b->access.type) ? cmp(left, qword[address]) : cmp(left.cvt32(), dword[address]);
  } else if (b->is_constant(0)) {
    test(left, left);
  } else {
    is_immediate(b) ? cmp(left, immediate(b)) : cmp(left, sized(registers_.use(b), type));
  }
  return kIntegerConditions[std::size_t(node.relation)];
}

/// With a NaN, the flags say both "below" and "equal".
When Generator::compare_reals(Relation relation, Place a, Place b, Type type, bool holds_if_unordered) {
  if (holds_if_unordered) return !compare_reals(negated(relation), a, b, type, false);
  if (relation == Relation::equal) {
    type == Type::float_ ? vcmpeqss(xmm15, vector(a), vector(b)) : vcmpeqsd(xmm15, vector(a), vector(b));
    vmovd(r11d, xmm15);
    test(r11d, r11d);
    return When::not_equal;
  }
  if (relation == Relation::less || relation == Relation::less_equal) std::swap(a, b);
  compare_unordered(a, b, type);
  if (relation == Relation::not_equal) return When::not_equal;
  return relation == Relation::less || relation == Relation::greater ? When::above : When::above_equal;
}

void Generator::guard(const Node& node) {
  When holds = When::equal;
  if (node.tests_assumptions()) {
    mov(r11, vm::to_word(&compilation_.assumptions.have_fallen));
    cmp(byte[r11], 0);
  } else {
    holds = evaluate(node.inputs[0]);
  }
  go_if(!holds, exit_for(node));
}

Label Generator::exit_for(const Node& node) {
  const Descriptions::Exit& exit = descriptions_.exit_of(node);
  std::vector<Place> places(exit.arguments.size());
  std::ranges::transform(exit.arguments, places.begin(),
                         [&](const Node* each) { return registers_.source_of(each).place; });
  if (exit.description == latest_exit_.description && places == latest_exit_.places) return latest_exit_.label;

  const Label label = aside([this, number = code_.add_placed_exit(*exit.description, places)] {
    mov(r11d, number);
    go_to(common_exit_);
  });
  latest_exit_ = {exit.description, std::move(places), label};
  return label;
}

/// Takes the exit's number in r11.
void Generator::write_common_exit() {
  bind(common_exit_);
  sub(rsp, (kRegisterCount - kFirstVector) * kWordSize);
  for (Place reg = kFirstVector; reg < vectors_end; ++reg)
    store_word(at(rsp, std::int64_t{reg - kFirstVector} * kWordSize), {reg});
  for (Place reg = kFirstVector; reg-- > 0;) push(full(reg));
  mov(rsi, vm::to_word(&code_));
  mov(edx, r11d);
  mov(rcx, rsp);
  mov(rax, vm::to_word(deoptimize_in_place));
  call(rax);
  close_frame();
}

void Generator::jump(const Block& block) {
  const Block* target = block.successors[0];
  move_all(registers_.moves_for_edge(block, *target));
  if (next_block_ < layout_.order().size() && layout_.order()[next_block_] == target) {
    falls_through_ = true;
  } else if (here() == block_start_ && !std::exchange(falls_through_, false)) {
    shortcuts_[block.id] = target;
  } else {
    falls_through_ = false;
    go_to(labels_[target->id]);
  }
}

/// The likelier successor comes next.
void Generator::branch(const Node& node) {
  const When holds = evaluate(node.inputs[0]);
  const std::vector<Block*>& successors = node.block->successors;
  for (const Block* successor : successors) registers_.moves_for_edge(*node.block, *successor);
  const bool goes_on_if_true = layout_.order()[next_block_] == successors[0];
  go_if(goes_on_if_true ? !holds : holds, labels_[successors[goes_on_if_true ? 1 : 0]->id]);
  falls_through_ = true;
}

void Generator::switch_on(const Node& node) {
  const Place key = registers_.temporary();
  move(key, registers_.source_of(node.inputs[0]));
  const std::vector<Block*>& successors = node.block->successors;
  for (const Block* successor : successors) registers_.moves_for_edge(*node.block, *successor);
  std::vector<Case> cases;
  for (std::size_t i = 1; i < node.inputs.size(); ++i)
    cases.emplace_back(node.inputs[i]->bits, labels_[successors[i - 1]->id]);
  std::ranges::sort(cases);
  search_cases(full(key), r11, cases, labels_[successors.back()->id]);
  falls_through_ = false;
}

void Generator::return_value(const Node& node) {
  node.inputs.empty() ? xor_(eax, eax) : move(kRax, registers_.source_of(node.inputs[0]));
  close_frame();
  falls_through_ = false;
}

}  // namespace jit::quick
