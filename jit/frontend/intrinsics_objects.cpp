// The intrinsics that make, copy and hash objects.
#include "jit/frontend/intrinsics.h"
#include "jit/runtime/helpers.h"
#include "vm/objects/allocation.h"
#include "vm/objects/array_copy.h"
#include "vm/objects/library.h"
#include "vm/threads/lock_word.h"

namespace jit {
namespace {

/// A larger object is copied by a loop.
constexpr std::size_t kMaxInlineCloneBytes = 128;

bool is_cloned_inline(const vm::Class& klass) {
  const vm::Class* cloneable = vm::LibraryClass("java/lang/Cloneable").if_loaded();
  return cloneable && klass.is_subtype_of(*cloneable) && klass.kind == gc::ShapeKind::plain && !klass.has_finalizer &&
         !klass.needs_setting_up() && klass.fixed_size <= kMaxInlineCloneBytes;
}

vm::Object* try_new_array_of(vm::Thread& thread, const vm::Class& component, std::int32_t length) {
  const vm::Class* array_class = component.array_class;
  return array_class ? vm::try_new_array(thread, *array_class, length) : nullptr;
}

}  // namespace

/// Only an object with a finalizer needs the call.
Intrinsics::Result Intrinsics::construct_object() {
  Node* klass = b_.class_of(arguments_[0]);
  if (klass->is_constant()) return klass->pointer<vm::Class>()->has_finalizer ? Result() : Result(nullptr);
  Node* has_finalizer = b_.load({Type::byte, kVmMemory, Order::immutable}, klass, offsetof(vm::Class, has_finalizer));
  return unless(b_.is_not_zero(has_finalizer), [] { return nullptr; });
}

/// An object that has a hash and is not locked has it in its header.
Intrinsics::Result Intrinsics::identity_hash() {
  using enum classfile::Op;
  return parser_.unless_null(arguments_[0], b_.int_constant(0), [&](Node* object) {
    Node* word = b_.load({Type::int_, kAnyMemory, Order::opaque}, object, offsetof(vm::Object, lock_word));
    Join elsewhere(b_);
    elsewhere.add(b_.split(b_.is_not_zero(b_.arithmetic(and_, word, b_.int_constant(vm::kLockStateMask))), kRarely));
    elsewhere.add(b_.split(b_.is_zero(word), 0.1F));
    Join hash(b_);
    hash.arrive(b_.arithmetic(shift_right_unsigned, word, b_.int_constant(vm::kLockStateBits)));
    elsewhere.finish();
    hash.arrive(b_.call_leaf(helpers::identity_hash, Type::int_, {object}));
    return hash.finish();
  });
}

Intrinsics::Result Intrinsics::clone() {
  const Facts facts = arguments_[0]->facts.without_null();
  if (facts.klass && facts.klass->kind == gc::ShapeKind::primitive_array) return clone_array(*facts.klass);
  if (facts.is_exact && facts.klass->is_array()) {
    const Node* length = b_.length_of(arguments_[0]);
    if (length->is_constant() && length->bits * sizeof(gc::Slot) <= kMaxInlineCloneBytes)
      return clone_elements(*facts.klass, static_cast<std::int32_t>(length->bits));
  }
  if (facts.is_exact && is_cloned_inline(*facts.klass)) return clone_fields(*facts.klass);
  Node* copy = b_.call_leaf(vm::try_clone, Type::reference, arguments_);
  return b_.refine(unless(b_.is_zero(copy), [&] { return copy; }), facts);
}

/// A long array takes the native method, which pauses can interrupt.
Node* Intrinsics::clone_array(vm::Class& klass) {
  Node* length = b_.length_of(arguments_[0]);
  Node* copy = unless(b_.test(Relation::above_equal, length, b_.int_constant(vm::kShortCopy)), [&] {
    Node* made = parser_.new_array(klass, length);
    Node* start = b_.long_constant(klass.fixed_size);
    Node* bytes =
        b_.arithmetic(classfile::Op::shift_left, b_.convert(length, Type::long_), b_.int_constant(klass.element_shift));
    b_.append({.op = Op::copy, .inputs = {arguments_[0], start, made, start, bytes}});
    return made;
  });
  return b_.refine(copy, {&klass, true, true});
}

/// For a few references, such as the constants that an enum's values() copies.
Node* Intrinsics::clone_elements(vm::Class& klass, std::int32_t length) {
  const Access access = access_to_elements(Type::reference);
  Node* copy = parser_.new_array(klass, b_.int_constant(length));
  for (std::int32_t i = 0; i < length; ++i) {
    Node* index = b_.int_constant(i);
    b_.store(access, copy, klass.fixed_size, index, b_.load(access, arguments_[0], klass.fixed_size, index));
  }
  return copy;
}

/// Field by field, so that escape analysis sees through it.
Node* Intrinsics::clone_fields(vm::Class& klass) {
  Node* copy = parser_.new_object(klass);
  for (const vm::Class* holder = &klass; holder; holder = holder->super) {
    for (const vm::Field& field : holder->fields) {
      if (field.is_static()) continue;
      Node* value = parser_.load_field(arguments_[0], field);
      b_.store({field.type, value->access.alias}, copy, field.offset, nullptr, value);
    }
  }
  b_.fence(Order::plain);  // some may be final
  return copy;
}

/// Short copies that cannot fail need no frame, and those of a known primitive type need no more than a memmove.
Intrinsics::Result Intrinsics::array_copy() {
  const vm::Class* known = nullptr;
  for (const Node* array : {arguments_[0], arguments_[2]})
    if (array->facts.klass && array->facts.klass->kind == gc::ShapeKind::primitive_array) known = array->facts.klass;

  Join slow(b_);
  const auto require = [&](Node* condition) {
    const std::vector<Path> arms = b_.end({.op = Op::branch, .inputs = {condition}, .probability = 1 - kRarely}, 2);
    b_.path = arms[0];
    slow.add({arms[1].block, nullptr, 0});
  };
  if (known) {
    using enum classfile::Op;
    Node* count = arguments_[4];
    require(b_.test(Relation::below, count, b_.int_constant(vm::kShortCopy)));
    const auto bytes = [&](Node* elements) {
      return b_.arithmetic(shift_left, b_.convert(elements, Type::long_), b_.int_constant(known->element_shift));
    };
    Values operands;
    for (const std::size_t side : {0, 2}) {
      Node* index = arguments_[side + 1];
      require(b_.is_not_zero(arguments_[side]));
      Node* array = b_.refine(arguments_[side], arguments_[side]->facts.without_null());
      require(b_.test(Relation::equal, b_.class_of(array), b_.pointer(known)));
      require(b_.test(Relation::greater_equal, index, b_.int_constant(0)));
      require(b_.test(Relation::less_equal, index, b_.arithmetic(subtract, b_.length_of(array), count)));
      operands.insert(operands.end(), {array, b_.arithmetic(add, bytes(index), b_.long_constant(known->fixed_size))});
    }
    operands.push_back(bytes(count));
    b_.append({.op = Op::copy, .inputs = operands});
  } else {
    require(b_.call_leaf(vm::try_array_copy, Type::boolean, arguments_));
  }
  Join done(b_);
  done.arrive();
  slow.finish();
  call();
  done.arrive();
  return done.finish();
}

Intrinsics::Result Intrinsics::reflected_array() {
  Node* subject = arguments_[0];
  const vm::Class* known = subject->facts.klass;
  if (name_ == "getLength" && known && known->is_array() && subject->facts.is_non_null) return b_.length_of(subject);
  if (name_ != "newArray") return {};
  const vm::Class* component = known_class(subject);
  if (vm::Class* array = component ? component->array_class.load() : nullptr)
    return parser_.new_array(*array, arguments_[1]);
  if (parser_.step().has_seen(vm::kHasThrown)) return {};
  Node* array = b_.call_leaf(try_new_array_of, Type::reference, {mirrored_class(non_null(subject)), arguments_[1]});
  return unless(b_.is_zero(array), [&] { return array; });
}

}  // namespace jit
