#include "jit/frontend/intrinsics.h"

#include <bit>
#include <map>

#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"
#include "vm/execution/stack_walk.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/shortcuts/table.h"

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
      {"java/lang/VirtualThread", &Intrinsics::thread},
      {"jdk/internal/reflect/Reflection", &Intrinsics::reflection},
      {"java/lang/reflect/Array", &Intrinsics::reflected_array},
      {"java/lang/ref/Reference", &Intrinsics::reference},
      {"java/lang/ref/PhantomReference", &Intrinsics::reference},
      {"java/lang/StringUTF16", &Intrinsics::string_utf16},
      {"java/lang/invoke/MethodHandleImpl", &Intrinsics::method_handle},
      {"jdk/internal/util/Preconditions", &Intrinsics::preconditions},
      {"jdk/internal/misc/Unsafe", &Intrinsics::unsafe},
      {"jdk/internal/foreign/MemorySessionImpl", &Intrinsics::arena},
  };
  if (!method_.holder->loader->is_boot()) return {};
  const auto found = kClasses.find(method_.holder->name);
  const Result expanded = found == kClasses.end() ? Result() : (this->*found->second)();
  return expanded ? expanded : shortcut();
}

/// A leaf needs no stack map and no test for an exception.
Intrinsics::Result Intrinsics::shortcut() {
  const vm::Shortcut* found = vm::find_shortcut(method_);
  if (!found) return {};
  const Type type = classfile::widened(method_.result);
  if (!found->code.may_decline) {
    Node* result = b_.call_leaf(found->code.find_leaf(), type, arguments_);
    return type == Type::void_ ? nullptr : result;
  }
  // An address that came back as a long would be hidden from the collector.
  if (type == Type::reference) return call();
  Node* outcome = b_.call_leaf(found->code.find_leaf(), Type::long_, arguments_);
  return unless(b_.test(Relation::equal, outcome, b_.long_constant(vm::kDeclined)),
                [&] { return type == Type::void_ ? nullptr : b_.convert(outcome, type); });
}

Node* Intrinsics::unless(Node* needs_call, support::FunctionRef<Node*()> expand) {
  Join done(b_);
  const Path calling = b_.split(needs_call, kRarely);
  if (b_.is_reachable()) done.arrive(expand());
  b_.path = calling;
  if (b_.is_reachable()) done.arrive(call());
  return done.finish();
}

Node* Intrinsics::non_null(Node* reference) {
  if (reference->facts.is_non_null) return reference;
  return parser_.guard(b_.is_not_zero(reference), reference, reference->facts.without_null());
}

vm::Class* Intrinsics::known_class(const Node* mirror) {
  return mirror->op == Op::object ? &vm::class_of_mirror(mirror->object) : nullptr;
}

Node* Intrinsics::mirrored_class(Node* mirror) {
  if (const vm::Class* known = known_class(mirror)) return b_.pointer(known);
  return b_.load(kVmConstant, mirror, vm::class_class.if_loaded()->declared_field("vmclass")->offset);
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
  if (name_ == "round") return round();
  if (name_ == "multiplyExact" && arguments_[1]->type == Type::long_) return multiply_exact();
  if (name_ == "pow" && arguments_[1]->is_constant(std::bit_cast<std::int64_t>(2.0)))
    return b_.arithmetic(classfile::Op::multiply, arguments_[0], arguments_[0]);
  const auto found = kFunctions.find(name_);
  return found == kFunctions.end() ? Result() : builtin(found->second);
}

/// The library divides to check a large product.
Node* Intrinsics::multiply_exact() {
  Node* product = b_.arithmetic(classfile::Op::multiply, arguments_[0], arguments_[1]);
  Node* sign = b_.arithmetic(classfile::Op::shift_right, product, b_.int_constant(63));
  return unless(b_.test(Relation::not_equal, builtin(Builtin::multiply_high), sign), [&] { return product; });
}

/// Not the floor of the value plus a half, since that sum may itself round up.
Node* Intrinsics::round() {
  using enum classfile::Op;
  Node* value = arguments_[0];
  Node* below = b_.builtin(Builtin::floor, value->type, {value});
  Node* half = b_.constant(
      value->type, value->type == Type::float_ ? std::bit_cast<std::int32_t>(0.5F) : std::bit_cast<std::int64_t>(0.5));
  Node* goes_up = b_.test(Relation::greater_equal, b_.arithmetic(subtract, value, below), half);
  Node* step = b_.convert(goes_up, Type::int_);
  if (method_.result == Type::long_) step = b_.convert(step, Type::long_);
  return b_.arithmetic(add, b_.convert(below, method_.result), step);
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
  if (name_ == "hashCode") return identity_hash();
  if (name_ == "clone") return clone();
  if (name_ != "getClass") return {};

  Node* klass = b_.class_of(arguments_[0]);
  if (klass->is_constant()) return parser_.unit_.constants.mirror(*klass->pointer<vm::Class>());
  Node* root = b_.load(kVmConstant, klass, offsetof(vm::Class, mirror));
  Node* mirror = b_.load({Type::reference, kVmMemory, Order::immutable}, root, 0);
  mirror->facts.is_non_null = true;
  return mirror;
}

Intrinsics::Result Intrinsics::system() {
  if (name_ == "identityHashCode") return identity_hash();
  return name_ == "arraycopy" ? array_copy() : Result();
}

Intrinsics::Result Intrinsics::klass() {
  if (method_.is_static()) return {};
  vm::Class* known = known_class(arguments_[0]);
  const bool has_thrown = parser_.step().has_seen(vm::kHasThrown);
  if (name_ == "isHidden") {
    if (known) return b_.int_constant(known->is_hidden);
    return b_.load({Type::byte, kVmMemory, Order::immutable}, mirrored_class(arguments_[0]),
                   offsetof(vm::Class, is_hidden));
  }
  if (name_ == "getSuperclass" && known)
    return known->super && !known->is_interface() ? parser_.unit_.constants.mirror(*known->super) : b_.null();
  if (!known && name_ == "isInstance") {
    return parser_.unless_null(arguments_[1], b_.int_constant(0), [&](Node* object) {
      return b_.convert(b_.is_subtype(b_.class_of(object), mirrored_class(arguments_[0])), Type::int_);
    });
  }
  if (name_ == "isAssignableFrom" && !has_thrown && !(known && known->display_depth == 0)) {
    Node* other = mirrored_class(non_null(arguments_[1]));
    return b_.convert(b_.is_subtype(other, mirrored_class(arguments_[0])), Type::int_);
  }
  if (!known || known->is_primitive()) return {};
  if (name_ == "isInstance") return parser_.instance_of(arguments_[1], *known);
  if (name_ != "cast" || has_thrown) return {};

  Node* reference = arguments_[1];
  Node* passes = parser_.unless_null(reference, b_.constant(Type::boolean, 1),
                                     [&](Node* object) { return b_.is_instance(object, *known); });
  return parser_.guard(passes, reference, {known, false, reference->facts.is_non_null});
}

Intrinsics::Result Intrinsics::reflection() {
  if (name_ == "getClassAccessFlags") {
    const vm::Class* known = known_class(arguments_[0]);
    return known && known->file ? b_.int_constant(known->access) : Result();
  }
  if (name_ != "getCallerClass") return {};
  // The method that asks is usually inlined in its caller.
  for (const FrameState* frame = parser_.caller_; frame; frame = frame->caller)
    if (const vm::Method& caller = frame->code->method; !vm::only_forwards(caller))
      return parser_.unit_.constants.mirror(*caller.holder);
  return {};
}

Intrinsics::Result Intrinsics::thread() {
  static const std::map<std::string_view, std::int64_t> kFields{
      {"currentThread", offsetof(vm::Thread, java_thread)},
      {"setCurrentThread", offsetof(vm::Thread, java_thread)},
      {"currentCarrierThread", offsetof(vm::Thread, carrier_thread)},
      {"scopedValueCache", offsetof(vm::Thread, scoped_value_cache)},
      {"setScopedValueCache", offsetof(vm::Thread, scoped_value_cache)},
  };
  if (name_.starts_with("notifyJvmti")) return nullptr;
  const auto field = kFields.find(name_);
  if (field == kFields.end() || !method_.is(classfile::kNative)) return {};
  constexpr Access kRoot{Type::reference, kVmMemory};
  if (method_.result != Type::void_) return b_.load(kRoot, b_.thread(), field->second);
  b_.store(kRoot, b_.thread(), field->second, nullptr, arguments_.back());
  return nullptr;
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
