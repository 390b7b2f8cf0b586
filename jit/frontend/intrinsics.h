/// Methods of the class library that become a few nodes instead of a call. See docs/intrinsics.md.
#pragma once

#include <optional>
#include <string_view>

#include "jit/frontend/parser.h"

namespace jit {

class Intrinsics {
public:
  /// Empty if the call must be made after all. Otherwise its result, which is null for void.
  using Result = std::optional<Node*>;

  Intrinsics(Parser& parser, vm::Method& method, const Values& arguments)
      : parser_(parser), b_(parser.b_), method_(method), name_(method.name), arguments_(arguments) {}

  Result expand();

private:
  Result shortcut();
  Result math();
  Node* multiply_exact();
  Node* round();
  Result bits();
  Result object();
  Result system();
  Result klass();
  Result reflection();
  Result thread();
  Result reference();
  Result string_utf16();
  Result preconditions();
  Result method_handle();

  // intrinsics_objects.cpp
  Result construct_object();
  Result identity_hash();
  Result clone();
  Node* clone_array(vm::Class& klass);
  Node* clone_elements(vm::Class& klass, std::int32_t length);
  Node* clone_fields(vm::Class& klass);
  Result array_copy();
  Result reflected_array();

  // unsafe.cpp
  Result arena();
  Result unsafe_copy();
  void guard_no_mapped_files();
  Result unsafe();
  Result unsafe_get(Access access);
  Result unsafe_update(Op op, Type type);
  /// `operands` follow the object and the offset.
  Node* unsafe_access(Op op, Access access, const Values& operands = {});

  Node* call() { return parser_.call_entry(b_.pointer(&method_), arguments_); }
  /// Makes the call where the condition holds, which is seldom, and otherwise gives what `expand` does.
  Node* unless(Node* needs_call, support::FunctionRef<Node*()> expand);
  /// For a call that has never thrown: leaves null to the interpreter.
  Node* non_null(Node* reference);
  Node* builtin(Builtin builtin) { return b_.builtin(builtin, method_.result, arguments_); }
  /// The class that a constant mirror stands for, or null.
  static vm::Class* known_class(const Node* mirror);
  /// The vm::Class of any mirror that is not null.
  Node* mirrored_class(Node* mirror);

  Parser& parser_;
  Builder& b_;
  vm::Method& method_;
  std::string_view name_;
  const Values& arguments_;
};

}  // namespace jit
