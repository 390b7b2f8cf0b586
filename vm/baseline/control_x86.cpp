/// Templates for jumps and returns.
#include "vm/baseline/templates.h"

namespace vm::baseline {
namespace {

/// In the order of classfile::Condition.
constexpr std::array kConditions{When::equal,         When::not_equal, When::less,
                                 When::greater_equal, When::greater,   When::less_equal};

}  // namespace

Label Templates::edge_to(std::uint32_t target, float probability) {
  if (target <= scope_->index) {
    if (attempt_) attempt_->has_failed = true;  // a loop must poll
    return aside([this, target] { jump_back(target); });
  }
  Target& known = scope_->targets[target];
  if (known.label == Label::none) known.label = new_label();
  known.flow.join({true, flow_.has_written, flow_.frequency * probability});
  return known.label;
}

void Templates::jump_to(std::uint32_t target, float probability) {
  target <= scope_->index && !attempt_ ? jump_back(target) : go_to(edge_to(target, probability));
}

void Templates::jump_back(std::uint32_t head) {
  const Label attend = exit_through(attend_, root_.code.steps[head]);
  dec(dword[absolute(&root_.code.loops_left)]);
  go_if(When::less_equal, attend);
  cmp(dword[rdi + offsetof(Thread, requests)], 0);
  go_if(When::equal, root_.targets[head].label);
  go_to(attend);
}

void Templates::branch() {
  const Instruction& in = instruction();
  const bool is_wide = in.type == Type::reference;
  if (in.op == Op::branch) fetch(rcx, in.b);
  fetch(rax, in.a);
  if (in.op == Op::branch) {
    is_wide ? cmp(rax, rcx) : cmp(eax, ecx);
  } else {
    is_wide ? test(rax, rax) : test(eax, eax);
  }

  const When holds = kConditions[std::size_t(in.condition)];
  auto& [taken, not_taken] = step().profile;
  const float probability = static_cast<float>(taken) / (static_cast<float>(taken) + static_cast<float>(not_taken) + 1);
  if (probability < 0.5F) {
    go_if(holds, aside([this, target = edge_to(in.index, probability), counter = std::uint32_t(to_word(&taken))] {
            inc(dword[RegExp(counter)]);
            go_to(target);
          }));
  } else {
    const Label otherwise = new_label();
    go_if(!holds, otherwise);
    inc(dword[absolute(&taken)]);
    jump_to(in.index, probability);
    bind(otherwise);
  }
  inc(dword[absolute(&not_taken)]);
  flow_.frequency *= 1 - probability;
  result_ = scope_->places[in.a];
  if (is_wide && in.op == Op::branch_zero && holds == When::equal) non_null_.push_back(result_);
}

void Templates::switch_on() {
  const classfile::Switch& table = scope_->code.code.switches[instruction().index];
  fetch(rax, instruction().a);
  std::vector<Case> cases;
  for (const auto [key, target] : table.cases) cases.emplace_back(key, edge_to(target));
  search_cases(rax, rcx, cases, edge_to(table.otherwise));
}

void Templates::return_value() {
  if (instruction().type != Type::void_) fetch(rax, instruction().a);
  if (!attempt_) return write_return();
  scope_->returns.flow.join(flow_);
  if (scope_->index + 1 < scope_->targets.size()) go_to(scope_->returns.label);
}

}  // namespace vm::baseline
