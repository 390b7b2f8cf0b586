// Loads and stores, with the fast paths of gc/barriers/barriers.h, and two searches of vm::Class.
#include "jit/quick/generator.h"
#include "jit/runtime/helpers.h"
#include "vm/vm.h"

namespace jit::quick {
namespace {

[[clang::preserve_most]] bool search_supertypes(vm::Thread& /*thread*/, const vm::Class& klass,
                                                const vm::Class& super) {
  return klass.search_supertypes(super);
}

bool is_displacement(std::int64_t offset) { return offset >= INT32_MIN / 2 && offset <= INT32_MAX / 2; }

}  // namespace

RegExp Generator::address_of(const Node& access) {
  const Xbyak::Reg64 base = full(registers_.use(access.inputs[0]));
  Node* index = access.inputs[1];
  const int scale = 1 << access.access.index_shift;
  if (is_immediate(index) && is_displacement(index->bits * scale)) return at(base, access.bits + index->bits * scale);
  return at(base, access.bits) + full(registers_.use(index)) * scale;
}

void Generator::load(const Node& node) {
  const RegExp address = address_of(node);
  if (touches_slot(node) && vm::heap().barriers().colours) {
    const Place result = registers_.temporary();
    load_slot(result, address);
    return registers_.define_in(result);
  }
  const Place result = registers_.define();
  switch (node.access.type) {
    case Type::boolean: return movzx(half(result), byte[address]);
    case Type::byte: return movsx(half(result), byte[address]);
    case Type::char_: return movzx(half(result), word[address]);
    case Type::short_: return movsx(half(result), word[address]);
    case Type::float_: return vmovss(vector(result), dword[address]);
    case Type::double_: return vmovsd(vector(result), qword[address]);
    default: return mov(sized(result, node.access.type), ptr[address]);
  }
}

void Generator::store(const Node& node) {
  const RegExp address = address_of(node);
  Node* value = node.inputs[2];
  const Type type = node.access.type;
  const int bits = 8 << classfile::size_shift(type);
  if (touches_slot(node)) {
    store_slot(node, address);
  } else if (is_real(type)) {
    const Xbyak::Xmm reg = vector(registers_.use(value));
    type == Type::float_ ? vmovss(dword[address], reg) : vmovsd(qword[address], reg);
  } else if (is_immediate(value) && bits >= 32) {
    mov(bits == 64 ? qword[address] : dword[address], value->bits);
  } else {
    mov(ptr[address], full(registers_.use(value)).changeBit(bits));
  }
  if (node.access.order == Order::sequential) full_fence();
}

void Generator::store_slot(const Node& node, const RegExp& address) {
  const gc::Barriers barriers = vm::heap().barriers();
  const Xbyak::Reg64 value = full(registers_.use(node.inputs[2]));
  const bool is_fresh = node.inputs[0] == fresh_object_;
  const auto pass_to = [this, address, value](auto* helper) {
    lea(r11, ptr[address]);
    vmovq(xmm15, value);
    call_preserving(helper);
  };
  if (barriers.call && (!is_fresh || barriers.in_new_objects)) pass_to(helpers::report_store);
  if (barriers.cards && (!is_fresh || barriers.in_new_objects)) {
    const Xbyak::Reg64 cards = full(registers_.temporary());
    mov(cards, vm::heap().cards().base);
    lea(r11, ptr[address]);
    shr(r11, gc::Cards::kShift);
    mov(byte[cards + r11], 1);
  }
  if (!barriers.colours) return mov(qword[address], value);

  const Label done = new_label();
  if (!is_fresh) {
    mov(r11, qword[address]);
    test(qword[rdi + offsetof(vm::Thread, store_bad)], r11);
    go_if(When::not_equal, aside([this, pass_to, done] {
            pass_to(helpers::store_slow);
            go_to(done);
          }));
  }
  rorx(r11, value, 64 - gc::kColourBits);  // the upper bits of an address are zero
  or_(r11, qword[rdi + offsetof(vm::Thread, store_good)]);
  mov(qword[address], r11);
  bind(done);
}

void Generator::update(const Node& node) {
  const bool compares = node.op == Op::compare_exchange;
  if (compares) registers_.claim(kRax);
  const RegExp address = address_of(node);
  const Place result = compares ? kRax : registers_.temporary();
  const Xbyak::Reg32e operand = sized(compares ? registers_.use(node.inputs[3]) : result, node.type);
  move(result, registers_.source_of(node.inputs[2]));
  if (node.op == Op::exchange) {
    xchg(ptr[address], operand);
  } else {
    lock();
    compares ? cmpxchg(ptr[address], operand) : xadd(ptr[address], operand);
  }
  registers_.define_in(result);
}

void Generator::full_fence() {
  lock();
  add(dword[rsp - 64], 0);
}

void Generator::is_subtype(const Node& node) {
  const Xbyak::Reg64 klass = full(registers_.use(node.inputs[0]));
  const Xbyak::Reg64 super = full(registers_.use(node.inputs[1]));
  const Place result = registers_.temporary();
  const Label decided = new_label();
  cmp(klass, super);
  go_if(When::equal, decided);
  movzx(r11d, byte[super + offsetof(vm::Class, display_depth)]);
  cmp(r11d, vm::Class::kDisplaySize);
  go_if(When::above_equal, aside([this, klass, super, decided] {
          mov(r11, klass);
          vmovq(xmm15, super);
          call_preserving(search_supertypes);
          cmp(r11b, 1);
          go_to(decided);
        }));
  cmp(qword[klass + r11 * kWordSize + offsetof(vm::Class, display)], super);
  bind(decided);
  set_if(When::equal, result);
  registers_.define_in(result);
}

void Generator::find_itable(const Node& node) {
  const Xbyak::Reg64 klass = full(registers_.use(node.inputs[0]));
  const Place result = registers_.temporary();
  const Xbyak::Address interface = dword[full(result) + offsetof(vm::Itable, interface)];
  const Label found = new_label();
  lea(full(result), ptr[at(klass, node.inputs[2]->bits)]);
  cmp(interface, immediate(node.inputs[1]));
  go_if(When::not_equal,
        aside([this, klass, itable = full(result), interface, wanted = immediate(node.inputs[1]), found] {
          const Label next = new_label();
          mov(r11, qword[klass + offsetof(vm::Class, itables)]);
          bind(next);
          cmp(interface, 0);
          go_if(When::equal, found);
          mov(itable, r11);
          add(r11, sizeof(vm::Itable));
          cmp(interface, wanted);
          go_if(When::not_equal, next);
          go_to(found);
        }));
  bind(found);
  registers_.define_in(result);
}

}  // namespace jit::quick
