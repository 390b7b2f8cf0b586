/// Methods of the class library that become a few nodes instead of a call.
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
  Result math();
  Result bits();
  Result object();
  Result construct_object();
  Result clone_array();
  Result system();
  Result array_copy();
  Result klass();
  Result reflected_array();
  Result thread();
  Result reference();
  Result string_utf16();
  Result preconditions();
  Result method_handle();

  // unsafe.cpp
  Result unsafe();
  Result unsafe_get(Access access);
  Result unsafe_update(Op op, Type type);
  /// `operands` follow the object and the offset.
  Node* unsafe_access(Op op, Access access, const Values& operands = {});

  Node* builtin(Builtin builtin) { return b_.builtin(builtin, method_.result, arguments_); }
  /// The class that a constant mirror stands for, or null.
  static vm::Class* known_class(const Node* mirror);
  /// In a method of Class: the vm::Class of any mirror that is not null.
  Node* mirrored_class(Node* mirror);

  Parser& parser_;
  Builder& b_;
  vm::Method& method_;
  std::string_view name_;
  const Values& arguments_;
};

}  // namespace jit
