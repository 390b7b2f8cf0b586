#include "jit/quick/assembler_x86.h"

#include <algorithm>

#include "jit/quick/preparation.h"
#include "jit/runtime/helpers.h"
#include "vm/vm.h"

namespace jit::quick {

void Assembler::move(Place to, Source from) {
  if (from.place == to) return;
  if (to < 0) return store_word(at(rbp, to), from);
  from.constant ? load_constant(to, *from.constant) : copy(to, from.place);
}

void Assembler::copy(Place to, Place from) {
  if (from < 0) return is_vector(to) ? vmovq(vector(to), qword[at(rbp, from)]) : mov(full(to), qword[at(rbp, from)]);
  if (is_vector(to)) return is_vector(from) ? vmovaps(vector(to), vector(from)) : vmovq(vector(to), full(from));
  is_vector(from) ? vmovq(full(to), vector(from)) : mov(full(to), full(from));
}

void Assembler::load_constant(Place to, const Node& constant) {
  if (constant.op == Op::object) {
    mov(full(to), vm::to_word(constant.root));
    mov(full(to), qword[full(to)]);
    return uncolour(to, [this, root = constant.root] { mov(r11, vm::to_word(root)); });
  }
  const std::uint64_t bits = is_wide(constant.type) ? constant.bits : static_cast<std::uint32_t>(constant.bits);
  if (bits == 0) return is_vector(to) ? vxorps(vector(to), vector(to), vector(to)) : xor_(half(to), half(to));
  mov(full(is_vector(to) ? kScratch : to), bits);
  if (is_vector(to)) copy(to, kScratch);
}

void Assembler::store_word(const RegExp& address, Source from) {
  if (from.constant && from.constant->is_constant() && from.constant->bits >= 0 && from.constant->bits <= INT32_MAX)
    return mov(qword[address], from.constant->bits);
  if (from.constant || from.place < 0) {
    move(kScratch, from);
    from.place = kScratch;
  }
  is_vector(from.place) ? vmovq(qword[address], vector(from.place)) : mov(qword[address], full(from.place));
}

void Assembler::move_all(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move& each) { return each.to == each.from.place; });
  const auto constants = std::ranges::partition(moves, [](const Move& each) { return !each.from.constant; });
  std::vector<Move> pending(moves.begin(), constants.begin());
  std::map<Place, int> readers;
  for (const Move& each : pending) ++readers[each.from.place];

  const auto move_if_free = [&](const Move& each) {
    if (readers[each.to] != 0) return false;
    move(each.to, each.from);
    --readers[each.from.place];
    return true;
  };
  while (!pending.empty()) {
    if (std::erase_if(pending, move_if_free) != 0) continue;
    // Only cycles are left, in which each place has one reader.
    Source& source = pending.front().from;
    move(kVectorScratch, source);
    --readers[source.place];
    source.place = kVectorScratch;
  }
  for (const Move& each : constants) move(each.to, each.from);
}

void Assembler::load_slot(Place to, const RegExp& address) {
  mov(full(to), qword[address]);
  uncolour(to, [this, address] { lea(r11, ptr[address]); });
}

void Assembler::uncolour(Place to, std::function<void()> find_slot) {
  if (!vm::heap().barriers().colours) return;
  const Label loaded = new_label();
  test(qword[rdi + offsetof(vm::Thread, load_bad)], full(to));
  go_if(When::not_equal, aside([this, to, loaded, find_slot = std::move(find_slot)] {
          find_slot();
          call_preserving(helpers::load_slow);
          move(to, {kScratch});
          go_to(loaded);
        }));
  shr(full(to), gc::kColourBits);
  bind(loaded);
}

void Assembler::call_thunk(std::uintptr_t helper) {
  const auto [thunk, is_new] = thunks_.try_emplace(helper);
  if (is_new) thunk->second = new_label();
  db(0xe8, 5);
  refer_to(thunk->second);
}

void Assembler::write_thunks() {
  // With the return address and three registers, this keeps the stack aligned.
  const std::int32_t room = (vectors_end - kFirstVector + 1) / 2 * 2 * kWordSize;
  const auto saved = [&](Place reg) { return qword[at(rsp, std::int64_t{reg - kFirstVector} * kWordSize)]; };
  for (const auto [helper, label] : thunks_) {
    bind(label);
    for (const Xbyak::Reg64& each : {rax, rsi, rdx}) push(each);
    if (room != 0) sub(rsp, room);
    for (Place reg = kFirstVector; reg < vectors_end; ++reg) vmovq(saved(reg), vector(reg));
    mov(rsi, r11);
    vmovq(rdx, xmm15);
    mov(r11, helper);
    call(r11);
    mov(r11, rax);
    for (Place reg = kFirstVector; reg < vectors_end; ++reg) vmovq(vector(reg), saved(reg));
    if (room != 0) add(rsp, room);
    for (const Xbyak::Reg64& each : {rdx, rsi, rax}) pop(each);
    ret();
  }
}

void Assembler::set_if(When when, Place to) {
  db(0xc3900f41 | std::uint32_t(when) << 16, 4);  // setcc r11b
  movzx(half(to), r11b);
}

}  // namespace jit::quick
