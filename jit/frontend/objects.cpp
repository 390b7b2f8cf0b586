// Instructions that make, read, write and lock objects.
#include "jit/frontend/parser.h"
#include "jit/runtime/helpers.h"
#include "vm/classes/loading.h"
#include "vm/objects/boxes.h"
#include "vm/threads/monitors.h"
#include "vm/vm.h"

namespace jit {
namespace {

using Bytecode = classfile::Op;

/// Closing a shared arena writes this, and then frees the memory once each thread has been seen outside an access.
bool is_arena_state(const vm::Field& field) {
  return field.name == "state" && field.holder->is_boot_class("jdk/internal/foreign/MemorySessionImpl");
}

Access access_to(const vm::Field& field) {
  // The collector may clear a weak field at any poll, and polls are placed after optimisation.
  const Order order = field.is(classfile::kVolatile)             ? Order::sequential
                      : field.is_weak() || is_arena_state(field) ? Order::opaque
                                                                 : Order::plain;
  return {field.type, reinterpret_cast<Alias>(&field), order};
}

std::int64_t first_element_offset(Type type) { return vm::array_base(std::size_t{1} << classfile::size_shift(type)); }

}  // namespace

/// Linking has started the initialisation, so this is only needed in code that runs during it, or after it failed.
void Parser::ensure_initialized(vm::Class& klass) {
  if (klass.is_initialized()) return;
  Node* state =
      b_.load({Type::byte, kVmMemory, Order::acquire_release}, b_.pointer(&klass), offsetof(vm::Class, state));
  Join ready(b_);
  ready.add(b_.split(b_.test(Relation::equal, state, b_.int_constant(std::int32_t(vm::ClassState::initialized))), 0.5));
  call_runtime(helpers::initialize, {b_.pointer(&klass)});
  check_exception();
  ready.arrive();
  ready.finish();
}

void Parser::load_constant(gc::Slot& root) {
  const Type type = instruction().type;
  set_result(type == Type::reference ? unit_.constants.in_root(root)
                                     : unit_.constants.primitive(type, vm::unbox(vm::load(unit_.thread, root))));
}

Node* Parser::load_field(Node* holder, const vm::Field& field) {
  return b_.load(access_to(field), holder, field.offset);
}

void Parser::access_field(vm::Field& field) {
  if (field.is_static()) ensure_initialized(*field.holder);
  Node* holder = field.is_static() ? unit_.constants.mirror(*field.holder) : non_null(operand_a());

  if (instruction().op == Bytecode::get_field || instruction().op == Bytecode::get_static) {
    if (step().has_seen(vm::kOnlyCompared)) return set_result(peek(holder, field));
    if (Node* known = unit_.constants.field(holder, field)) return set_result(known);
    if (field.name == "target" && field.holder->is_boot_class("java/lang/invoke/CallSite"))
      return set_result(call_site_target(holder, field));
    Node* value = b_.load(access_to(field), holder, field.offset);
    value->facts = declared_facts(field.descriptor);
    value->is_watched = is_arena_state(field);
    return set_result(value);
  }
  Node* value = operand_b();
  if (field.type == Type::boolean) value = b_.arithmetic(Bytecode::and_, value, b_.int_constant(1));
  b_.store(access_to(field), holder, field.offset, nullptr, value);
  has_written_final_ |= field.is(classfile::kFinal) || field.is_marked(classfile::kStable);
}

/// Dynamic languages relink a call site seldom, and only a constant handle can be inlined.
Node* Parser::call_site_target(Node* site, const vm::Field& field) {
  const bool may_bet = site->op == Op::object && may_speculate();
  Node* target = may_bet ? unit_.constants.read(site, field.offset, field.type) : nullptr;
  // Read each time, or a loop would never see a new target.
  if (!target || target->op != Op::object)
    return b_.load({field.type, access_to(field).alias, Order::opaque}, site, field.offset);
  unit_.compilation.assumptions.assume_target(site->object, target->object);
  test_assumptions();
  return target;
}

/// Goes on along the path on which weak slots need no care, and returns the other.
Path Parser::split_off_collection() {
  Node* mask = b_.load({Type::long_, kVmMemory, Order::opaque}, b_.thread(), offsetof(vm::Thread, load_bad));
  return b_.split(b_.is_not_zero(b_.arithmetic(Bytecode::and_, mask, b_.long_constant(gc::kTagMask))), kRarely);
}

Node* Parser::peek(Node* holder, const vm::Field& field) {
  if (!unit_.thread.barriers.colours) return b_.load(access_to(field), holder, field.offset);
  Join value(b_);
  const Path collecting = split_off_collection();
  value.arrive(b_.load(access_to(field), holder, field.offset));
  b_.path = collecting;
  value.arrive(b_.call_leaf(helpers::peek, Type::reference, {holder, b_.long_constant(field.offset)}));
  return value.finish();
}

/// Outside a collection a null needs no barrier: it is not remembered, and overwrites nothing that must be marked.
void Parser::clear_referent(Node* reference, const vm::Field& referent) {
  if (!vm::heap().is_concurrent()) {
    b_.store(access_to(referent), reference, referent.offset, nullptr, b_.null());
    return;
  }
  constexpr Access kBits{Type::long_, kAnyMemory, Order::opaque};
  Join done(b_);
  const Path collecting = split_off_collection();
  Node* good = b_.load(kBits, b_.thread(), offsetof(vm::Thread, store_good));
  Node* tag = b_.arithmetic(Bytecode::and_, b_.load(kBits, reference, referent.offset), b_.long_constant(gc::kTagMask));
  Node* null = b_.arithmetic(Bytecode::or_, b_.arithmetic(Bytecode::or_, good, tag), b_.long_constant(gc::kUnlogged));
  b_.store(kBits, reference, referent.offset, nullptr, null);
  done.arrive();
  b_.path = collecting;
  b_.call_leaf(helpers::clear_referent, Type::void_, {reference, b_.long_constant(referent.offset)});
  done.arrive();
  done.finish();
}

Node* Parser::checked_index(Node* array) {
  Node* index = operand_b();
  Node* length = b_.length_of(array);
  return check(b_.test(Relation::below, index, length), index, {},
               [&] { call_runtime(helpers::throw_out_of_bounds, {index, length}); });
}

void Parser::load_element() {
  const Type type = instruction().type;
  Node* array = non_null(operand_a());
  Node* index = checked_index(array);
  Node* known = unit_.constants.element(array, index, type);
  set_result(known ? known : b_.load(access_to_elements(type), array, first_element_offset(type), index));
}

void Parser::store_element() {
  const Type type = instruction().type;
  Node* array = non_null(operand_a());
  Node* index = checked_index(array);
  Node* value = registers_[instruction().c];
  if (type == Type::reference) check_store(array, value);
  if (type == Type::byte && !value->is_constant(0) && !value->is_constant(1)) {
    // The same instruction stores into boolean arrays, which keep only the lowest bit.
    Node* holds_bytes = b_.test(Relation::equal, b_.class_of(array), b_.pointer(&vm::primitive_array_class(type)));
    Node* mask = b_.arithmetic(Bytecode::or_, b_.negate(b_.convert(holds_bytes, Type::int_)), b_.int_constant(1));
    value = b_.arithmetic(Bytecode::and_, value, mask);
  }
  b_.store(access_to_elements(type), array, first_element_offset(type), index, value);
}

Node* Parser::allocated(Node* object, vm::Class& klass) {
  leave_if(b_.is_zero(object), [&] { dispatch_exception(); });
  return b_.refine(object, {&klass, true, true});
}

Node* Parser::new_object(vm::Class& klass) {
  ensure_initialized(klass);
  if (klass.needs_setting_up())
    return allocated(call_runtime(helpers::new_object, {b_.pointer(&klass)}, Type::reference), klass);
  const Values inputs{b_.pointer(&klass), b_.long_constant(klass.fixed_size)};
  return allocated(b_.append({.op = Op::allocate, .type = Type::reference, .inputs = inputs, .state = position()}),
                   klass);
}

Node* Parser::new_array(vm::Class& klass, Node* length) {
  constexpr std::int64_t kPadding = gc::kObjectAlignment - 1;
  // Taken as unsigned, a negative length is too large for any buffer, and the slow path throws.
  Node* count = b_.arithmetic(Bytecode::and_, b_.convert(length, Type::long_), b_.long_constant(UINT32_MAX));
  Node* size = b_.arithmetic(Bytecode::shift_left, count, b_.int_constant(klass.element_shift));
  size = b_.arithmetic(Bytecode::add, size, b_.long_constant(klass.fixed_size + kPadding));
  const Values inputs{b_.pointer(&klass), b_.arithmetic(Bytecode::and_, size, b_.long_constant(~kPadding)), length};
  return allocated(b_.append({.op = Op::allocate, .type = Type::reference, .inputs = inputs, .state = position()}),
                   klass);
}

Node* Parser::new_multi_array(vm::Class& klass) {
  const Values lengths = arguments();
  std::int64_t offset = offsetof(vm::Thread, extra_arguments);
  for (Node* length : lengths) {
    b_.store({Type::int_, kVmMemory, Order::opaque}, b_.thread(), offset, nullptr, length);
    offset += sizeof(vm::Word);
  }
  Node* dimensions = b_.int_constant(static_cast<std::int32_t>(lengths.size()));
  return allocated(call_runtime(helpers::new_multi_array, {b_.pointer(&klass), dimensions}, Type::reference), klass);
}

/// The first level of a thin lock is inline.
void Parser::use_monitor(bool enters) {
  Node* object = non_null(operand_a());
  Node* token = b_.load({Type::int_, kVmMemory}, b_.thread(), offsetof(vm::Thread, lock_token));
  Node* unlocked = b_.int_constant(vm::kUnlocked);
  Node* expected = enters ? unlocked : token;
  Node* found = b_.append({.op = Op::compare_exchange,
                           .type = Type::int_,
                           .inputs = {object, b_.long_constant(0), expected, enters ? token : unlocked},
                           .bits = offsetof(vm::Object, lock_word),
                           .access = {Type::int_, kAnyMemory, Order::sequential}});
  Join done(b_);
  done.add(b_.split(b_.test(Relation::equal, found, expected), 1 - kRarely));
  call_runtime(enters ? helpers::monitor_enter : helpers::monitor_exit, {object});
  check_exception();
  done.arrive();
  done.finish();
}

}  // namespace jit
