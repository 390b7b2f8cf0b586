#pragma once

#include <utility>

#include "classfile/verifier/body.h"
#include "classfile/verifier/frame.h"

namespace classfile::verifier {

/// What each instruction needs in the frame, and what it leaves there (JVMS 4.10.1.9). Where control goes next is the
/// caller's business, and so are `jsr` and `ret`.
class Effects {
public:
  Effects(Body& body, Hierarchy& hierarchy) : body_(body), types_(body.types), hierarchy_(hierarchy) {}

  const Frame& frame() const { return frame_; }
  /// Starts from the parameters of the body's method.
  void enter_method();
  void start_from(const FrameView& frame);
  /// Whether the locals may have changed since the last call. If not, the handlers need no second look.
  bool take_locals_changed() { return std::exchange(locals_changed_, false); }

  /// The instruction's operands must have been checked.
  void apply(const Bytecode& instruction);
  void push(ValueType type);

  /// A constructor that throws leaves its object half made, so a handler must fit the locals both before and after.
  bool calls_constructor(const Bytecode& instruction) const;

private:
  // The stack and the locals: effects.cpp.
  ValueType pop_slot();
  /// Returns what was there.
  ValueType pop(ValueType wanted);
  /// It may be uninitialised.
  ValueType pop_reference();
  void apply_fixed(std::string_view effect);
  void require_whole(std::size_t slots, std::size_t below_top) const;
  void duplicate(std::size_t slots, std::size_t skipped_slots);
  void load(Type type, std::size_t slot);
  void store(Type type, std::size_t slot);
  void load_constant(PoolIndex index);
  void leave(const Bytecode& instruction);
  /// Returns the type of the elements.
  ValueType pop_array(Type element);
  void apply_other(const Bytecode& instruction);

  // Objects and their members: member_effects.cpp.
  void allocate(const Bytecode& instruction);
  void access_field(const Bytecode& instruction);
  void invoke(const Bytecode& instruction);
  void check_special_call(PoolIndex index, ValueType holder);
  void construct(ValueType holder, NameAndType constructor);
  void check_protected(ValueType holder, NameAndType member, ValueType receiver);
  void replace(ValueType from, ValueType to);
  ValueType superclass();

  Body& body_;
  TypeSystem& types_;
  Hierarchy& hierarchy_;
  Frame frame_;
  ValueType result_;  ///< top for void
  bool locals_changed_ = false;
};

}  // namespace classfile::verifier
