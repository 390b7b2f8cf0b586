// Calls, and the fast paths that make one only now and then.
#include <algorithm>

#include "jit/quick/generator.h"
#include "jit/runtime/helpers.h"
#include "vm/vm.h"

namespace jit::quick {
namespace {

constexpr Place kVectorArguments = 8;

}  // namespace

RegExp Generator::extra_argument(std::int64_t number) const {
  return at(rdi, (number - vm::kRegisterArguments) * kWordSize) + offsetof(vm::Thread, extra_arguments);
}

std::int32_t Generator::room_for_arguments(const Layout& layout) {
  std::size_t most = kArgumentRegisters.size();
  for (const Block* block : layout.order())
    for (const Node* node : block->nodes)
      if (node->op == Op::call_runtime || node->op == Op::call_leaf) most = std::max(most, node->inputs.size());
  return static_cast<std::int32_t>(most - kArgumentRegisters.size()) * kWordSize;
}

void Generator::call_method(const Node& node) {
  registers_.save_for_call();
  std::vector<Move> moves{{kArgumentRegisters.back(), registers_.source_of(node.inputs[0])}};
  for (std::int64_t number = 0; number + 1 < std::ssize(node.inputs); ++number) {
    const Source argument = registers_.source_of(node.inputs[number + 1]);
    number < vm::kRegisterArguments ? moves.push_back({kArgumentRegisters[number], argument})
                                    : store_word(extra_argument(number), argument);
  }
  move_all(std::move(moves));
  call(ptr[r9 + offsetof(vm::Method, entry)]);
  finish_call(node, kRax);
}

void Generator::call_helper(const Node& node) {
  registers_.save_for_call();
  std::vector<Move> moves;
  std::size_t integers = 0;
  Place vectors = 0;
  std::int64_t on_stack = 0;
  for (const Node* input : node.inputs) {
    const Source argument = registers_.source_of(input);
    if (is_real(input->type) ? vectors == kVectorArguments : integers == kArgumentRegisters.size()) {
      store_word(at(rsp, on_stack++ * kWordSize), argument);
    } else {
      moves.push_back({is_real(input->type) ? kFirstVector + vectors++ : kArgumentRegisters[integers++], argument});
    }
  }
  vectors_end = std::max(vectors_end, kFirstVector + vectors);
  move_all(std::move(moves));
  mov(rax, node.bits);
  call(rax);
  finish_call(node, is_real(node.type) ? kFirstVector : kRax);
}

void Generator::finish_call(const Node& node, Place returned) {
  registers_.forget_for_call();
  if (node.is_safepoint()) note_safepoint(node, registers_.live_values());
  move(kThreadRegister, {-kWordSize});
  if (node.type == Type::void_) return;
  if (node.type == Type::boolean) movzx(eax, al);
  if (node.type == Type::int_) mov(eax, eax);
  const Place result = is_real(node.type) ? kFirstVector : kRax;
  move(result, {returned});
  registers_.define_in(result);
}

/// Straight after the call.
void Generator::note_safepoint(const Node& node, std::span<const Held> values) {
  std::vector<MachineCode::Root> roots;
  for (const Held& each : values)
    if (each.value->type == Type::reference) roots.push_back({each.slot, each.slot});
  code_.add_safepoint(here(), descriptions_.site_of(node.state), std::move(roots));
}

Label Generator::interruption(const Node& node, Label resume, std::function<void()> call, Place result) {
  return aside([this, &node, resume, result, call = std::move(call), values = registers_.live_values()] {
    for (const Held& each : values)
      if (!each.is_saved) move(each.slot, {each.reg});
    call();
    note_safepoint(node, values);
    move(kThreadRegister, {-kWordSize});
    if (result != kNowhere) move(result, {kRax});
    for (const Held& each : values)
      if (each.reg != kNowhere) move(each.reg, {each.slot});
    go_to(resume);
  });
}

void Generator::poll(const Node& node) {
  const Label resume = new_label();
  cmp(dword[rdi + offsetof(vm::Thread, requests)], 0);
  go_if(When::not_equal, interruption(node, resume, [this] {
          mov(rax, reinterpret_cast<std::uintptr_t>(helpers::poll));
          call(rax);
        }));
  bind(resume);
}

void Generator::allocate(const Node& node) {
  Node* klass = node.inputs[0];
  Node* size = node.inputs[1];
  Node* length = node.inputs.size() == 3 ? node.inputs[2] : nullptr;
  const Place size_reg = is_immediate(size) ? kNowhere : registers_.use(size);
  const Place length_reg = length ? registers_.use(length) : kNowhere;
  const Place klass_reg = klass->is_constant() ? kNowhere : registers_.use(klass);
  const Place result = registers_.temporary();
  const Source klass_source = klass->is_constant() ? Source{.constant = klass} : Source{klass_reg};
  const Xbyak::Reg64 object = full(result);
  const Label done = new_label();

  mov(object, qword[rdi + offsetof(vm::Thread, buffer_top)]);
  lea(r11, ptr[size_reg == kNowhere ? at(object, size->bits) : object + full(size_reg)]);
  cmp(r11, qword[rdi + offsetof(vm::Thread, buffer_end)]);
  const auto call_allocator = [this, klass_source, length_reg] {
    std::vector<Move> arguments{{kArgumentRegisters[0], klass_source}};
    if (length_reg != kNowhere) arguments.push_back({kArgumentRegisters[1], {length_reg}});
    move_all(std::move(arguments));
    mov(rax, length_reg == kNowhere ? vm::to_word(helpers::new_object) : vm::to_word(helpers::new_array));
    call(rax);
  };
  go_if(When::above, interruption(node, done, call_allocator, result));
  mov(qword[rdi + offsetof(vm::Thread, buffer_top)], r11);
  prefetcht1(ptr[r11 + gc::kLargestBuffer]);
  store_word(object, klass_source);  // with a lock word of zero
  if (length) mov(dword[object + gc::kArrayLengthOffset], half(length_reg));
  bind(done);
  registers_.define_in(result);
  fresh_object_ = &node;
}

}  // namespace jit::quick
