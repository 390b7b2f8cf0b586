#pragma once

#include <vector>

#include "classfile/bytecode.h"
#include "classfile/lowering/operand_stack.h"

namespace classfile {

/// Lowers the bytecodes that do not end a block. Their operands must have been checked.
class Operations {
public:
  /// The arguments of calls go to the end of `operands`.
  Operations(const ClassFile& file, OperandStack& stack, std::vector<Operand>& operands)
      : file_(file), stack_(stack), operands_(operands) {}

  /// `has_handlers` is whether one of the method's own handlers covers the bytecode.
  void lower(const Bytecode& code, bool has_handlers);
  /// Brings the int on top of the stack into the range of `type`.
  void narrow(Type type);

private:
  void lower_single(const Bytecode& code, bool has_handlers);
  void load_constant(const Bytecode& code);
  void arithmetic(const Bytecode& code);
  bool add_constant(Op op);
  void unary(Instruction instruction, Type operand);
  void binary(Instruction instruction, Type left, Type right);
  void convert(Type from, Type to);
  void array_store(Type element);
  void field(const Bytecode& code);
  void invoke(const Bytecode& code);
  void new_array(const Bytecode& code);
  void new_multi_array(const Bytecode& code);
  void pop_arguments(Instruction& call, std::size_t first);

  const ClassFile& file_;
  OperandStack& stack_;
  std::vector<Operand>& operands_;
};

}  // namespace classfile
