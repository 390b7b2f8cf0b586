#include "jit/frontend/intrinsics.h"

#include <map>

#include "jit/runtime/helpers.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/objects/array_copy.h"
#include "vm/objects/mirrors.h"

namespace jit {

Intrinsics::Result Intrinsics::expand() {
  static const std::map<std::string_view, Result (Intrinsics::*)()> kClasses{
      {"java/lang/Math", &Intrinsics::math},
      {"java/lang/StrictMath", &Intrinsics::math},
      {"java/lang/Integer", &Intrinsics::bits},
      {"java/lang/Long", &Intrinsics::bits},
      {"java/lang/Float", &Intrinsics::bits},
      {"java/lang/Double", &Intrinsics::bits},
      {"java/lang/Object", &Intrinsics::object},
      {"java/lang/System", &Intrinsics::system},
      {"java/lang/Class", &Intrinsics::klass},
      {"java/lang/Thread", &Intrinsics::thread},
      {"java/lang/reflect/Array", &Intrinsics::reflected_array},
      {"java/lang/ref/Reference", &Intrinsics::reference},
      {"java/lang/ref/PhantomReference", &Intrinsics::reference},
      {"java/lang/StringUTF16", &Intrinsics::string_utf16},
      {"java/lang/invoke/MethodHandleImpl", &Intrinsics::method_handle},
      {"jdk/internal/util/Preconditions", &Intrinsics::preconditions},
      {"jdk/internal/misc/Unsafe", &Intrinsics::unsafe},
  };
  if (!method_.holder->loader->is_boot()) return {};
  const auto found = kClasses.find(method_.holder->name);
  return found == kClasses.end() ? Result() : (this->*found->second)();
}

vm::Class* Intrinsics::known_class(const Node* mirror) {
  return mirror->op == Op::object ? &vm::class_of_mirror(mirror->object) : nullptr;
}

Node* Intrinsics::mirrored_class(Node* mirror) {
  if (const vm::Class* known = known_class(mirror)) return b_.pointer(known);
  return b_.load(kVmConstant, mirror, method_.holder->declared_field("vmclass")->offset);
}

/// Only functions whose result is exactly specified, so that the tiers agree.
Intrinsics::Result Intrinsics::math() {
  static const std::map<std::string_view, Builtin> kFunctions{
      {"sqrt", Builtin::sqrt},
      {"abs", Builtin::abs},
      {"floor", Builtin::floor},
      {"ceil", Builtin::ceil},
      {"rint", Builtin::rint},
      {"fma", Builtin::fma},
      {"min", Builtin::min},
      {"max", Builtin::max},
      {"multiplyHigh", Builtin::multiply_high},
      {"unsignedMultiplyHigh", Builtin::unsigned_multiply_high},
  };
  const auto found = kFunctions.find(name_);
  return found == kFunctions.end() ? Result() : builtin(found->second);
}

Intrinsics::Result Intrinsics::bits() {
  static const std::map<std::string_view, Builtin> kFunctions{
      {"numberOfLeadingZeros", Builtin::leading_zeros},
      {"numberOfTrailingZeros", Builtin::trailing_zeros},
      {"bitCount", Builtin::bit_count},
      {"reverseBytes", Builtin::reverse_bytes},
      {"floatToRawIntBits", Builtin::raw_bits},
      {"intBitsToFloat", Builtin::raw_bits},
      {"doubleToRawLongBits", Builtin::raw_bits},
      {"longBitsToDouble", Builtin::raw_bits},
  };
  const auto found = kFunctions.find(name_);
  return found == kFunctions.end() ? Result() : builtin(found->second);
}

Intrinsics::Result Intrinsics::object() {
  if (name_ == "<init>") return construct_object();
  if (name_ == "hashCode") return b_.call_leaf(helpers::identity_hash, Type::int_, arguments_);
  if (name_ == "clone") return clone_array();
  if (name_ != "getClass") return {};

  Node* klass = b_.class_of(arguments_[0]);
  if (klass->is_constant()) return parser_.unit_.constants.mirror(*klass->pointer<vm::Class>());
  Node* root = b_.load(kVmConstant, klass, offsetof(vm::Class, mirror));
  Node* mirror = b_.load({Type::reference, kVmMemory, Order::immutable}, root, 0);
  mirror->facts.is_non_null = true;
  return mirror;
}

/// Only an object with a finalizer needs the call.
Intrinsics::Result Intrinsics::construct_object() {
  Node* klass = b_.class_of(arguments_[0]);
  if (klass->is_constant()) return klass->pointer<vm::Class>()->has_finalizer ? Result() : Result(nullptr);
  Node* has_finalizer = b_.load({Type::byte, kVmMemory, Order::immutable}, klass, offsetof(vm::Class, has_finalizer));
  Join done(b_);
  done.add(b_.split(b_.is_zero(has_finalizer), 1 - kRarely));
  parser_.call_entry(b_.pointer(&method_), arguments_);
  done.arrive();
  return done.finish();
}

/// A long array takes the native method, which pauses can interrupt.
Intrinsics::Result Intrinsics::clone_array() {
  Node* original = arguments_[0];
  vm::Class* known = original->facts.klass;
  if (!known || known->kind != gc::ShapeKind::primitive_array) return {};
  Node* length = b_.length_of(original);
  Join done(b_);
  const Path is_long = b_.split(b_.test(Relation::above_equal, length, b_.int_constant(vm::kShortCopy)), kRarely);
  if (b_.is_reachable()) {
    Node* copy = parser_.new_array(*known, length);
    Node* start = b_.long_constant(known->fixed_size);
    Node* bytes = b_.arithmetic(classfile::Op::shift_left, b_.convert(length, Type::long_),
                                b_.int_constant(known->element_shift));
    b_.append({.op = Op::copy, .inputs = {original, start, copy, start, bytes}});
    done.arrive(copy);
  }
  b_.path = is_long;
  if (b_.is_reachable()) done.arrive(parser_.call_entry(b_.pointer(&method_), arguments_));
  return b_.refine(done.finish(), {known, true, true});
}

Intrinsics::Result Intrinsics::system() {
  if (name_ == "identityHashCode") return b_.call_leaf(helpers::identity_hash, Type::int_, arguments_);
  return name_ == "arraycopy" ? array_copy() : Result();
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
  parser_.call_entry(b_.pointer(&method_), arguments_);
  done.arrive();
  return done.finish();
}

Intrinsics::Result Intrinsics::klass() {
  vm::Class* known = method_.is_static() ? nullptr : known_class(arguments_[0]);
  if (!known && name_ == "isInstance") {
    return parser_.unless_null(arguments_[1], b_.int_constant(0), [&](Node* object) {
      return b_.convert(b_.is_subtype(b_.class_of(object), mirrored_class(arguments_[0])), Type::int_);
    });
  }
  if (name_ == "isAssignableFrom" && arguments_[1]->facts.is_non_null && !(known && known->display_depth == 0))
    return b_.convert(b_.is_subtype(mirrored_class(arguments_[1]), mirrored_class(arguments_[0])), Type::int_);
  if (!known || known->is_primitive()) return {};
  if (name_ == "isInstance") return parser_.instance_of(arguments_[1], *known);
  if (name_ != "cast" || parser_.step().has_seen(vm::kHasThrown)) return {};

  Node* reference = arguments_[1];
  Node* passes = parser_.unless_null(reference, b_.constant(Type::boolean, 1),
                                     [&](Node* object) { return b_.is_instance(object, *known); });
  return parser_.guard(passes, reference, {known, false, reference->facts.is_non_null});
}

Intrinsics::Result Intrinsics::reflected_array() {
  const vm::Class* known = name_ == "getLength" ? arguments_[0]->facts.klass : nullptr;
  if (known && known->is_array() && arguments_[0]->facts.is_non_null) return b_.length_of(arguments_[0]);
  const vm::Class* component = name_ == "newArray" ? known_class(arguments_[0]) : nullptr;
  vm::Class* array = component ? component->array_class.load() : nullptr;
  return array ? parser_.new_array(*array, arguments_[1]) : Result();
}

Intrinsics::Result Intrinsics::thread() {
  if (name_ != "currentThread" && name_ != "currentCarrierThread") return {};
  const std::size_t offset =
      name_ == "currentThread" ? offsetof(vm::Thread, java_thread) : offsetof(vm::Thread, carrier_thread);
  return b_.load({Type::reference, kVmMemory}, b_.thread(), static_cast<std::int64_t>(offset));
}

Intrinsics::Result Intrinsics::reference() {
  const vm::Field& referent = *vm::look_up_field(*method_.holder, "referent", {});
  if (name_ == "get0") return parser_.load_field(arguments_[0], referent);
  if (name_ == "refersTo0")
    return b_.convert(b_.test(Relation::equal, parser_.peek(arguments_[0], referent), arguments_[1]), Type::int_);
  if (name_ == "clear0") {
    parser_.clear_referent(arguments_[0], referent);
    return nullptr;
  }
  if (name_ != "reachabilityFence") return {};
  b_.append({.op = Op::keep_alive, .inputs = arguments_});
  return nullptr;
}

/// Their callers have checked the bounds.
Intrinsics::Result Intrinsics::string_utf16() {
  if (name_ != "getChar" && name_ != "putChar") return {};
  constexpr Access kCharInBytes{Type::char_, static_cast<Alias>(Type::byte), Order::unchecked, 1};
  if (name_ == "getChar") return b_.load(kCharInBytes, arguments_[0], vm::array_base(1), arguments_[1]);
  b_.store(kCharInBytes, arguments_[0], vm::array_base(1), arguments_[1], arguments_[2]);
  return nullptr;
}

/// In the form of an array's bounds check, which loop predication knows.
Intrinsics::Result Intrinsics::preconditions() {
  if (name_ != "checkIndex" || parser_.step().has_seen(vm::kHasThrown)) return {};
  Node* length = arguments_[1];
  length = parser_.guard(b_.test(Relation::greater_equal, length, b_.constant(length->type, 0)), length);
  return parser_.guard(b_.test(Relation::below, arguments_[0], length), arguments_[0]);
}

Intrinsics::Result Intrinsics::method_handle() {
  if (name_ == "isCompileConstant") return b_.int_constant(arguments_[0]->op == Op::object);
  if (name_ == "profileBoolean") return arguments_[0];
  return {};
}

}  // namespace jit
