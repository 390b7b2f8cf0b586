/// Templates for fields, elements, allocation and locks, with the fast paths of gc/barriers/barriers.h and
/// try_allocate.
#include "vm/baseline/templates.h"
#include "vm/classes/loading.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/monitors.h"
#include "vm/vm.h"

namespace vm::baseline {
namespace {

int size_of_element(Type type) { return 1 << classfile::size_shift(type); }

bool has_subtype(const Class& super, const Class& klass) { return klass.is_subtype_of(super); }

// A Thread* serves as a Mutator&.
static_assert(offsetof(Thread, load_bad) == offsetof(gc::Mutator, load_bad));

}  // namespace

/// Into rax, which the address does not use.
void Templates::read(Type type, const RegExp& address) {
  switch (size_of_element(type)) {
    case 1: return movsx(eax, byte[address]);
    case 2: return type == Type::char_ ? movzx(eax, word[address]) : movsx(eax, word[address]);
    case 4: return mov(eax, ptr[address]);
    default: mov(rax, ptr[address]);
  }
  if (type != Type::reference || !thread_.barriers.colours) return;
  const Label done = new_label();
  test(ptr[rdi + offsetof(Thread, load_bad)], rax);
  go_if(When::not_equal, aside([this, address, done] {
          lea(rsi, ptr[address]);
          call_helper(gc::load_slow);
          go_to(done);
        }));
  shr(rax, gc::kColourBits);
  bind(done);
}

/// From rdx. The address uses neither that nor rax.
void Templates::write(Type type, const RegExp& address) {
  flow_.has_written = true;
  if (type == Type::boolean) and_(edx, 1);
  if (type != Type::reference) return mov(ptr[address], rdx.changeBit(8 * size_of_element(type)));
  const gc::Barriers barriers = thread_.barriers;
  if (barriers.call) {
    lea(rsi, ptr[address]);
    return call_helper(gc::store);
  }
  if (barriers.cards) {
    lea(rax, ptr[address]);
    shr(rax, gc::Cards::kShift);
    mov(r8, heap().cards().base);
    mov(byte[r8 + rax], 1);
  }
  if (!barriers.colours) return mov(ptr[address], rdx);
  const Label done = new_label();
  mov(rax, ptr[address]);
  test(ptr[rdi + offsetof(Thread, store_bad)], rax);
  go_if(When::not_equal, aside([this, address, done] {
          lea(rsi, ptr[address]);
          call_helper(gc::store_slow);
          go_to(done);
        }));
  shl(rdx, gc::kColourBits);
  or_(rdx, ptr[rdi + offsetof(Thread, store_good)]);
  mov(ptr[address], rdx);
  bind(done);
}

void Templates::read_root(gc::Slot& root) {
  in_rax_ = Place::none;
  mov(rcx, to_word(&root));
  read(Type::reference, rcx);
}

void Templates::access_field() {
  const Instruction& in = instruction();
  const Field& field = *step().linked<Field>();
  if (step().has_seen(kOnlyCompared)) return always_exit();
  if (in.op == Op::get_static && field.is_static_constant() && size_of_element(in.type) == 1) {
    mov(eax, mirror_of(thread_, *field.holder)->at<std::int8_t>(field.offset));  // above all, $assertionsDisabled
    return set_result();
  }

  if (field.is_static()) {
    read_root(*field.holder->mirror);
    mov(rcx, rax);
  } else {
    fetch_non_null(rcx, in.a);
  }
  if (in.op == Op::get_field || in.op == Op::get_static) {
    read(in.type, rcx + field.offset);
    return set_result();
  }
  fetch(rdx, in.b);
  write(in.type, rcx + field.offset);
  if (!field.is(classfile::kVolatile)) return;
  lock();  // a fence, and cheaper than mfence
  add(dword[rsp], 0);
}

/// Leaves the array in rcx.
RegExp Templates::element_address() {
  const Instruction& in = instruction();
  fetch_non_null(rcx, in.a);
  fetch(rsi, in.b);
  mov(esi, esi);
  cmp(esi, ptr[rcx + gc::kArrayLengthOffset]);
  go_if(When::above_equal, exit());
  const int size = size_of_element(in.type);
  return rcx + rsi * size + array_base(size);
}

void Templates::array_load() {
  read(instruction().type, element_address());
  set_result();
}

void Templates::array_store() {
  const Instruction& in = instruction();
  if (in.type == Type::reference) check_element_class();
  const RegExp address = element_address();
  fetch(rdx, in.c);
  if (size_of_element(in.type) == 1) {
    mov(eax, edx);
    and_(eax, 1);
    cmp(dword[rcx], primitive_array_class(Type::boolean).word());
    cmove(edx, eax);
  }
  write(size_of_element(in.type) == 1 ? Type::byte : in.type, address);
}

void Templates::check_element_class() {
  const Label passes = new_label();
  const Label unusual = exit();
  fetch_non_null(rsi, instruction().a);
  fetch(rax, instruction().c);
  test(rax, rax);
  go_if(When::equal, aside([this, &step = step(), unusual, passes] {
          profile_null(step, unusual);
          go_to(passes);
        }));
  mov(eax, ptr[rax]);
  profile_class();
  mov(ecx, ptr[rsi]);
  mov(rcx, ptr[rcx + offsetof(Class, component)]);
  movzx(edx, byte[rcx + offsetof(Class, display_depth)]);
  cmp(edx, Class::kDisplaySize);
  go_if(When::above_equal, aside([this, unusual, passes] {
          mov(rdi, rcx);
          mov(rsi, rax);
          call_helper(has_subtype);
          test(al, al);
          go_if(When::not_equal, passes);
          go_to(unusual);
        }));
  cmp(rcx, ptr[rax + rdx * 8 + offsetof(Class, display)]);
  go_if(When::not_equal, unusual);
  bind(passes);
}

void Templates::allocate() {
  const Class& klass = *step().linked<Class>();
  if (!klass.is_array() && klass.needs_setting_up()) return always_exit();
  if (klass.is_array()) {
    // A negative length looks too large for any buffer.
    fetch(rdx, instruction().a);
    mov(edx, edx);
    lea(rcx, ptr[rdx * (1 << klass.element_shift) + (klass.fixed_size + gc::kObjectAlignment - 1)]);
    and_(rcx, -gc::kObjectAlignment);
  } else {
    mov(ecx, klass.fixed_size);
  }
  mov(rax, ptr[rdi + offsetof(Thread, buffer_top)]);
  add(rcx, rax);
  cmp(rcx, ptr[rdi + offsetof(Thread, buffer_end)]);
  go_if(When::above, exit());
  mov(ptr[rdi + offsetof(Thread, buffer_top)], rcx);
  mov(dword[rax], klass.word());
  if (klass.is_array()) mov(ptr[rax + gc::kArrayLengthOffset], edx);
  set_result(true);
}

void Templates::use_monitor() {
  fetch_non_null(rsi, instruction().a);
  call_helper(instruction().op == Op::monitor_enter ? try_monitor_enter : try_monitor_exit);
  test(al, al);
  go_if(When::equal, exit());
  flow_.has_written = true;
}

}  // namespace vm::baseline
