#include "classfile/verifier/body.h"

#include "classfile/error.h"
#include "classfile/operands.h"
#include "classfile/parser/format_checker.h"

namespace classfile::verifier {

void reject_table(std::string_view reason) { throw Error(Error::Kind::class_format, std::string(reason)); }

void Body::read(const MethodInfo& method) {
  method_ = &method;
  budget.start_method();
  const ByteView bytes = code().bytes;
  instructions_.clear();
  places_.assign(bytes.size(), {});
  for (position = 0; position < bytes.size(); position = instructions_.back().next) {
    instructions_.push_back(Bytecode::decode(bytes, position));
    places_[position].number = instructions_.size();
  }
  position = 0;
  read_handlers();
}

void Body::read_handlers() {
  caught_.clear();
  for (const ExceptionHandler& handler : code().handlers) {
    if (!is_boundary(handler.start) || !is_boundary(handler.end)) reject_table("Illegal exception table range");
    if (!is_boundary(handler.target)) reject_table("Illegal exception table handler");
    places_[handler.start].starts_range = true;
    caught_.push_back(handler.catch_type ? types.of_class(handler.catch_type) : types.throwable());
    if (types.is_assignable(caught_.back(), types.throwable())) continue;
    position = handler.target;
    types.reject_type("Catch type is not a subclass of Throwable", caught_.back(), types.describe(types.throwable()));
  }
}

void Body::check(const Bytecode& instruction) {
  position = instruction.bci;
  check_operands(file, code(), instruction);
  if (instruction.opcode == Opcode::invokeinterface)
    budget.spend(callee_of(file.pool, instruction).descriptor.size());  // that check has read it
  if (file.major_version >= kJava7) return;
  if (instruction.opcode == Opcode::ldc && file.major_version < kJava5 &&
      file.pool.tag(instruction.operand) == Tag::class_)
    reject_code("Illegal type at constant pool entry");
  if (instruction.is_switch())
    for (std::uint32_t padding = instruction.bci + 1; padding % 4 != 0; ++padding)
      if (code().bytes[padding] != 0) reject_code("Nonzero padding byte in lookupswitch or tableswitch");
}

}  // namespace classfile::verifier
