// The walk over the blocks, and the frame.
#include "jit/quick/generator.h"

#include <algorithm>

#include "jit/quick/llvm_cost.h"
#include "support/fatal.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/hotness.h"

namespace jit::quick {
namespace {

/// LLVM has nothing to gain in less, unless there is a loop.
constexpr std::size_t kFewestNodesForLlvm = 40;
/// LLVM gains so many times less elsewhere than in a loop without calls.
constexpr std::int32_t kLoopBonus = 3;

bool is_worth_llvm(const vm::Compilation& compilation, const Layout& layout) {
  return *vm::llvm_threshold != 0 && compilation.node_count <= kMostNodesForLlvm &&
         (compilation.node_count >= kFewestNodesForLlvm || layout.has_loop_without_calls());
}

[[clang::preserve_most]] bool take_sample(vm::Thread& thread, vm::Compilation& compilation) {
  return vm::on_sample(thread, compilation);
}

}  // namespace

Generator::Generator(Graph& graph, vm::Compilation& compilation, MachineCode& code, std::span<std::uint8_t> buffer)
    : Assembler(buffer),
      compilation_(compilation),
      code_(code),
      descriptions_(compilation, code),
      layout_(graph),
      lifetimes_(graph, layout_),
      registers_(graph, layout_, lifetimes_, *this),
      tallies_(is_worth_llvm(compilation, layout_)),
      labels_(graph.block_count()) {
  std::ranges::generate(labels_, [&] { return new_label(); });
}

std::span<const std::uint8_t> Generator::run() {
  open_frame();
  while (next_block_ < layout_.order().size()) write_block(*layout_.order()[next_block_++]);
  for (auto [id, target] : shortcuts_) {
    while (shortcuts_.contains(target->id)) target = shortcuts_[target->id];
    bind(labels_[id], position_of(labels_[target->id]));
  }
  write_asides();
  if (latest_exit_.description) write_common_exit();
  write_thunks();
  return finish();
}

void Generator::write_block(const Block& block) {
  bind(labels_[block.id]);
  block_start_ = here();
  registers_.enter(block);
  if (block.predecessors.empty()) {
    receive_parameters();
  } else if (block.predecessors.size() > 1 || block.predecessors[0] != layout_.order()[next_block_ - 2]) {
    fresh_object_ = nullptr;
  }
  for (const Node* node : std::span(block.nodes).subspan(phis_of(block).size())) {
    registers_.begin(*node);
    if (node->is_safepoint()) fresh_object_ = nullptr;
    write(*node);
    registers_.end();
  }
}

void Generator::write(const Node& node) {
  switch (node.op) {
    case Op::parameter: return parameter(node);
    case Op::arithmetic: return arithmetic(node);
    case Op::test: {
      const Place result = registers_.temporary();
      set_if(compare_operands(node), result);
      return registers_.define_in(result);
    }
    case Op::builtin: return builtin(node);
    case Op::is_subtype: return is_subtype(node);
    case Op::find_itable: return find_itable(node);
    case Op::load: return load(node);
    case Op::store: return store(node);
    case Op::exchange:
    case Op::fetch_add:
    case Op::compare_exchange: return update(node);
    case Op::fence:
      if (node.access.order == Order::sequential) full_fence();
      return;
    case Op::keep_alive: return;
    case Op::guard: return guard(node);
    case Op::tally: return tally(node);
    case Op::poll: return poll(node);
    case Op::allocate: return allocate(node);
    case Op::call: return call_method(node);
    case Op::call_runtime:
    case Op::call_leaf: return call_helper(node);
    case Op::jump: return jump(*node.block);
    case Op::branch: return branch(node);
    case Op::switch_: return switch_on(node);
    case Op::return_: return return_value(node);
    case Op::deoptimize: falls_through_ = false; return go_to(exit_for(node));
    case Op::constant:
    case Op::object:
    case Op::thread:
    case Op::scalars:
    case Op::phi:
    case Op::refine:
    case Op::copy: support::fatal("a node that has no instructions is left in a block");
  }
}

void Generator::open_frame() {
  constexpr std::int32_t kStackAlignment = 16;
  push(rbp);
  mov(rbp, rsp);
  push(rdi);
  std::int32_t pushed = kWordSize;
  if (registers_.uses_callee_saved()) {
    for (const Place reg : kCalleeSaved) push(full(reg));
    pushed += kWordSize * std::int32_t{kCalleeSaved.size()};
  }
  const std::int32_t size =
      (registers_.frame_size() + room_for_arguments(layout_) + kStackAlignment - 1) & -kStackAlignment;
  if (size > pushed) sub(rsp, size - pushed);
}

void Generator::close_frame() {
  if (registers_.uses_callee_saved())
    for (Place slot = -kWordSize; const Place reg : kCalleeSaved) move(reg, {slot -= kWordSize});
  leave();
  ret();
}

/// Those that arrive in registers, before anything else can take one.
void Generator::receive_parameters() {
  if (compilation_.loop) return mov(r11, rsi);
  Place next_vector = kFirstVector;
  for (const Node* node : layout_.order().front()->nodes) {
    if (node->op != Op::parameter || node->bits >= vm::kRegisterArguments) continue;
    const Place arriving = kArgumentRegisters[node->bits];
    const Place reg = is_real(node->type) ? next_vector++ : arriving;
    node->type == Type::int_ ? mov(half(reg), half(reg)) : move(reg, {arriving});
    registers_.define(*node, reg);
  }
}

/// The parameters come first, so r11 still points at the interpreter's registers.
void Generator::parameter(const Node& node) {
  if (!compilation_.loop && node.bits < vm::kRegisterArguments) return;
  const RegExp address = compilation_.loop ? at(r11, node.bits * kWordSize) : extra_argument(node.bits);
  const Place result = registers_.define();
  is_real(node.type) ? vmovq(vector(result), qword[address]) : mov(sized(result, node.type), ptr[address]);
}

void Generator::tally(const Node& node) {
  if (!tallies_) return;
  const Label resume = new_label();
  sub(dword[rdi + offsetof(vm::Thread, work_left)], work_after(node));
  go_if(When::negative, aside([this, resume, exit = node.state ? exit_for(node) : resume] {
          mov(r11, vm::to_word(&compilation_));
          call_preserving(take_sample);
          test(r11b, r11b);
          go_if(When::equal, resume);
          go_to(exit);
        }));
  bind(resume);
}

/// The nodes that are expected to run before the next tally, or the return.
std::int32_t Generator::work_after(const Node& tally) const {
  const Layout::Loop* loop = layout_.innermost_loop_of(*tally.block);
  double nodes = 0;
  for (const Block* block : layout_.order()) {
    if (layout_.innermost_loop_of(*block) != loop) continue;
    const double share = block->frequency < tally.block->frequency ? block->frequency / tally.block->frequency : 1;
    nodes += share * static_cast<double>(block->nodes.size());
  }
  return static_cast<std::int32_t>(nodes) / (loop && !loop->makes_calls ? 1 : kLoopBonus) + 1;
}

}  // namespace jit::quick
