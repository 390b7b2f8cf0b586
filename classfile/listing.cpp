/// RegisterCode as text, such as `3: r2 = add.int r0, r1`.
#include <fmt/core.h>

#include <bit>

#include "classfile/register_code.h"

namespace classfile {
namespace {

// clang-format off
constexpr std::string_view kOpNames[] = {
    "move", "constant", "load_constant", "add", "subtract", "multiply", "divide", "remainder", "shift_left",
    "shift_right", "shift_right_unsigned", "and", "or", "xor", "add_constant", "negate", "convert", "compare", "jump",
    "branch", "branch_zero", "switch", "return", "throw", "catch", "get_field", "put_field", "get_static", "put_static",
    "array_load", "array_store", "array_length", "new_object", "new_array", "new_multi_array", "check_cast",
    "instance_of", "monitor_enter", "monitor_exit", "invoke_virtual", "invoke_special", "invoke_static",
    "invoke_interface", "invoke_dynamic"};
// clang-format on
static_assert(std::size(kOpNames) == std::size_t(Op::invoke_dynamic) + 1);

constexpr std::string_view kConditions[] = {"==", "!=", "<", ">=", ">", "<="};

std::string describe_entry(const ConstantPool& pool, PoolIndex index) {
  switch (pool.tag(index)) {
    case Tag::string: return fmt::format("\"{}\"", pool.text(index));
    case Tag::class_:
    case Tag::method_type: return std::string(pool.text(index));
    case Tag::method_handle: return describe_entry(pool, pool.method_handle(index).member);
    case Tag::dynamic:
    case Tag::invoke_dynamic: return std::string(pool.dynamic(index).name);
    default: return fmt::format("{}.{}", pool.text(pool.member(index).class_index), pool.member(index).name);
  }
}

std::string describe_constant(Type type, std::int64_t bits) {
  if (type == Type::float_) return fmt::format("{}", std::bit_cast<float>(std::uint32_t(bits)));
  if (type == Type::double_) return fmt::format("{}", std::bit_cast<double>(bits));
  return type == Type::reference ? "null" : std::to_string(bits);
}

std::string describe_switch(const Switch& table) {
  std::string text;
  for (const Switch::Case& entry : table.cases) text += fmt::format("{} -> {}, ", entry.key, entry.target);
  return text + fmt::format("else -> {}", table.otherwise);
}

/// What an instruction holds besides registers.
std::string describe_detail(const RegisterCode& code, const Instruction& instruction, const ConstantPool& pool) {
  switch (instruction.op) {
    case Op::constant:
    case Op::add_constant: return describe_constant(instruction.type, instruction.constant);
    case Op::convert: return std::string(keyword(instruction.to));
    case Op::compare: return instruction.type == Type::long_ ? "" : fmt::format("NaN {}", instruction.constant);
    case Op::jump: return fmt::format("-> {}", instruction.index);
    case Op::branch:
    case Op::branch_zero: return fmt::format("{} -> {}", kConditions[int(instruction.condition)], instruction.index);
    case Op::switch_: return describe_switch(code.switches[instruction.index]);
    default: return instruction.index == 0 ? "" : describe_entry(pool, instruction.index);
  }
}

std::string describe(const RegisterCode& code, const Instruction& instruction, const ConstantPool& pool) {
  std::string text = instruction.result_type() == Type::void_ ? "" : fmt::format("r{} = ", instruction.dst);
  text += kOpNames[int(instruction.op)];
  if (instruction.type < Type::reference) text += fmt::format(".{}", keyword(instruction.type));
  std::string_view separator = " ";
  const auto add = [&](const std::string& operand) {
    text += fmt::format("{}{}", separator, operand);
    separator = ", ";
  };
  code.for_each_input(instruction, [&](Operand input) { add(fmt::format("r{}", input.reg)); });
  if (const std::string detail = describe_detail(code, instruction, pool); !detail.empty()) add(detail);
  return text;
}

}  // namespace

std::string to_string(const RegisterCode& code, const ConstantPool& pool) {
  std::string text;
  for (std::size_t index = 0; index < code.instructions.size(); ++index)
    text += fmt::format("{}: {}\n", index, describe(code, code.instructions[index], pool));
  for (const Handler& handler : code.handlers)
    text += fmt::format("[{}, {}) {} -> {}\n", handler.start, handler.end,
                        handler.catch_type == 0 ? "any" : pool.text(handler.catch_type), handler.target);
  return text;
}

}  // namespace classfile
