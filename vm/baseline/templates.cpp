/// The walk over a method's instructions, and what it knows of their values on the way.
#include "vm/baseline/templates.h"

#include <algorithm>
#include <cstring>

#include "vm/execution/code_cache.h"

namespace vm::baseline {
namespace {

constexpr std::size_t kStackAlignment = 16;

/// A path that an inlined method takes less often than this is left to the real call.
constexpr float kColdFrequency = 0.02F;
/// A method whose inlined form would often give way to the real call is not inlined.
constexpr float kMaxExitFrequency = 0.15F;
constexpr std::uint32_t kMaxInlinedSteps = 40;

}  // namespace

bool is_written(const MethodCode& code, Register reg) {
  return std::ranges::any_of(code.code.instructions, [=](const Instruction& each) {
    return each.dst == reg && each.result_type() != Type::void_;
  });
}

Templates::Templates(Thread& thread, MethodCode& code, std::span<std::uint8_t> buffer)
    : Assembler(buffer),
      thread_(thread),
      root_{.code = code},
      frame_size_(((kScratchWords + 1) * kWordSize + code.frame_size + kStackAlignment - 1) & -kStackAlignment),
      makes_calls_(std::ranges::any_of(code.code.instructions, &Instruction::is_call)) {
  const std::int32_t first = kScratchWords * kWordSize + std::int32_t{sizeof(InterpretedFrame)} - frame_size_;
  root_.places.resize(code.code.register_count);
  for (std::int32_t offset = first; Place & place : root_.places)
    place = Place(std::exchange(offset, offset + kWordSize));
  if (!code.method.is_static() && !is_written(code, 0)) root_.non_null.push_back(root_.places[0]);
}

std::unique_ptr<BaselineCode> Templates::compile() {
  std::vector<BaselineCode::LoopHead> heads;
  for (std::uint32_t index = 0; index < root_.targets.size(); ++index) {
    root_.code.code.for_each_successor(index, [&](std::uint32_t target) {
      if (target > index || root_.targets[target].label != Label::none) return;
      root_.targets[target] = {new_label(), flow_};
      heads.push_back({target, 0});
    });
  }
  std::ranges::sort(heads, {}, &BaselineCode::LoopHead::index);

  write_entry();
  write_body();
  write_asides();
  write_exits();
  const std::uint32_t take_over = here();
  if (!heads.empty()) write_take_over();
  for (BaselineCode::LoopHead& head : heads) head.offset = position_of(root_.targets[head.index].label);

  const std::span<const std::uint8_t> bytes = finish();
  auto made = std::make_unique<BaselineCode>();
  made->block = code_cache().take(bytes.size());
  std::memcpy(made->block.data(), bytes.data(), bytes.size());
  made->entry = reinterpret_cast<Entry>(made->block.data());
  made->take_over = reinterpret_cast<decltype(made->take_over)>(made->block.data() + take_over);
  made->loop_heads = std::move(heads);
  made->step_count = step_count_;
  return made;
}

void Templates::write_body() {
  Scope& scope = *scope_;
  non_null_ = scope.non_null;
  for (scope.index = 0; scope.index < scope.targets.size(); ++scope.index) {
    if (const Target& target = scope.targets[scope.index]; target.label != Label::none) {
      bind(target.label);
      flow_.join(target.flow);
      non_null_ = scope.non_null;
      result_ = Place::none;
    }
    if (!flow_.is_reachable) continue;
    in_rax_ = std::exchange(result_, Place::none);
    if (!attempt_) {
      exit_ = Label::none;
      ++step_count_;
    } else if (attempt_->has_failed |= ++attempt_->step_count > kMaxInlinedSteps; attempt_->has_failed) {
      return;
    } else if (flow_.frequency < kColdFrequency && !flow_.has_written) {
      always_exit();
      continue;
    }
    write_instruction();
  }
}

void Templates::write_instruction() {
  const Op op = instruction().op;
  if (instruction().tests_type()) return test_type();
  if (!is_ready(step())) return always_exit();
  if (instruction().is_call()) return invoke();
  switch (op) {
    case Op::load_constant:
      if (instruction().type != Type::reference) return always_exit();
      read_root(*step().linked<gc::Slot>());
      return set_result();
    case Op::jump: jump_to(instruction().index); break;
    case Op::branch:
    case Op::branch_zero: return branch();
    case Op::switch_: switch_on(); break;
    case Op::return_: return_value(); break;
    case Op::get_field:
    case Op::put_field:
    case Op::get_static:
    case Op::put_static: return access_field();
    case Op::array_load: return array_load();
    case Op::array_store: return array_store();
    case Op::array_length:
      fetch_non_null(rax, instruction().a);
      mov(eax, ptr[rax + gc::kArrayLengthOffset]);
      return set_result();
    case Op::new_object:
    case Op::new_array: return allocate();
    case Op::monitor_enter:
    case Op::monitor_exit: return use_monitor();
    case Op::throw_:
    case Op::catch_:
    case Op::new_multi_array: return always_exit();
    default: return arithmetic();
  }
  flow_ = {};
}

Label Templates::exit() {
  if (attempt_) {
    attempt_->has_failed |= flow_.has_written;
    return attempt_->real_call;
  }
  if (exit_ == Label::none) exit_ = exit_through(is_ready(step()) ? run_step_ : run_uncovered_, step());
  return exit_;
}

Label Templates::exit_through(Label common, const Step& step) {
  return aside([this, common, address = static_cast<std::uint32_t>(to_word(&step))] {
    mov(esi, address);
    go_to(common);
  });
}

void Templates::always_exit() {
  go_to(exit());
  if (attempt_) attempt_->has_failed |= flow_.frequency > kMaxExitFrequency;
  flow_ = {};
}

RegExp Templates::at(Place place) const {
  // Whichever is nearer, for the shorter encoding.
  const auto below_rbp = static_cast<std::size_t>(-std::int32_t(place));
  return frame_size_ - below_rbp < below_rbp ? rsp + (frame_size_ - below_rbp) : rbp - below_rbp;
}

void Templates::fetch(const Xbyak::Reg64& into, Register reg) {
  const bool is_rax = into.getIdx() == rax.getIdx();
  if (scope_->places[reg] != in_rax_) {
    mov(into, ptr[at(reg)]);
  } else if (!is_rax) {
    mov(into, rax);
  }
  if (is_rax) in_rax_ = Place::none;
}

bool Templates::is_non_null(Register reg) const { return std::ranges::count(non_null_, scope_->places[reg]) != 0; }

void Templates::fetch_non_null(const Xbyak::Reg64& into, Register reg) {
  fetch(into, reg);
  if (is_non_null(reg)) return;
  test(into, into);
  go_if(When::equal, exit());
  non_null_.push_back(scope_->places[reg]);
}

void Templates::set_result(bool is_non_null) {
  result_ = scope_->places[instruction().dst];
  mov(ptr[at(result_)], rax);
  std::erase(non_null_, result_);
  if (is_non_null) non_null_.push_back(result_);
}

}  // namespace vm::baseline
