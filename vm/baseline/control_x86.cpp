/// Templates for jumps and returns.
#include "vm/baseline/templates.h"

namespace vm::baseline {
namespace {

/// In the order of classfile::Condition.
constexpr std::array kConditions{When::equal,         When::not_equal, When::less,
                                 When::greater_equal, When::greater,   When::less_equal};

constexpr std::size_t kFewCases = 3;
constexpr std::size_t kMaxEntriesPerCase = 8;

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
  search_cases(table.cases, edge_to(table.otherwise));
}

/// The key is in eax.
void Templates::search_cases(std::span<const classfile::Switch::Case> cases, Label otherwise) {
  if (cases.size() <= kFewCases) {
    for (const auto [key, target] : cases) {
      cmp(eax, key);
      go_if(When::equal, edge_to(target));
    }
    return go_to(otherwise);
  }

  const std::int64_t first = cases.front().key;
  const std::size_t range = cases.back().key - first + 1;
  if (range > cases.size() * kMaxEntriesPerCase) {
    const std::size_t middle = cases.size() / 2;
    const Label upper_half = new_label();
    cmp(eax, cases[middle].key);
    go_if(When::greater_equal, upper_half);
    search_cases(cases.first(middle), otherwise);
    bind(upper_half);
    return search_cases(cases.subspan(middle), otherwise);
  }

  // Each entry of the table holds the distance from its own end.
  const Label table = new_label();
  sub(eax, static_cast<std::uint32_t>(first));
  cmp(eax, static_cast<std::uint32_t>(range));
  go_if(When::above_equal, otherwise);
  lea(rcx, ptr[rip]);
  refer_to(table);
  lea(rcx, ptr[rcx + rax * 4 + 4]);
  movsxd(rax, dword[rcx - 4]);
  add(rax, rcx);
  jmp(rax);
  bind(table);
  auto next = cases.begin();
  for (std::int64_t key = first; next != cases.end(); ++key) {
    dd(0);
    refer_to(next->key == key ? edge_to(next++->target) : otherwise);
  }
}

void Templates::return_value() {
  if (instruction().type != Type::void_) fetch(rax, instruction().a);
  if (!attempt_) return write_return();
  scope_->returns.flow.join(flow_);
  if (scope_->index + 1 < scope_->targets.size()) go_to(scope_->returns.label);
}

}  // namespace vm::baseline
