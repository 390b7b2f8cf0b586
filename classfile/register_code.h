/// A method's bytecode, rewritten without the operand stack. The interpreter runs this form and the compiler reads
/// it, so a position and its live registers mean the same in both.
///
/// - A register holds one value of any type. Parameter i, the receiver first, arrives in register i.
/// - Subroutines (`jsr`, `ret`) are copied into their callers. Unreachable code is gone.
/// - A synchronized method enters and leaves its monitor with ordinary instructions and a catch-all handler.
/// - Returns of boolean, byte, char and short are narrowed by ordinary instructions. Stores narrow by themselves.
/// - An instruction reads all its operands before it writes `dst`, and writes nothing if it throws.
/// - Every cycle passes through a `catch_` or a jump to an index no greater than its own.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "classfile/class_file.h"
#include "support/function_ref.h"

namespace classfile {

using Register = std::uint16_t;
inline constexpr Register kNoRegister = 0xFFFF;

/// `type` is int_, long_, float_, double_ or reference unless noted.
enum class Op : std::uint8_t {
  move,           ///< dst = a
  constant,       ///< dst = the bits in `constant`; the only reference is null
  load_constant,  ///< dst = pool[index]: a string, class, method type, method handle or dynamic constant, of any `type`

  // dst = a op b. The b of a shift is an int.
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  shift_right_unsigned,
  and_,
  or_,
  xor_,
  add_constant,  ///< dst = a + constant; ints only
  negate,        ///< dst = -a
  convert,       ///< dst = (to) a, where a has `type`. From int, `to` may also be byte, char or short
  compare,       ///< int dst = -1, 0 or 1 as a <=> b; `constant` if either is NaN

  jump,         ///< goto index
  branch,       ///< if (a condition b) goto index; ints and references
  branch_zero,  ///< if (a condition 0 or null) goto index
  switch_,      ///< goto switches[index] by a
  return_,      ///< return a; `type` may be void_
  throw_,       ///< throw a
  catch_,       ///< dst = the exception. Starts every handler, and is reached in no other way

  // `type` is the field's or element's own, so it may be narrow. byte arrays and boolean arrays are both `byte`.
  get_field,     ///< dst = a.pool[index]
  put_field,     ///< a.pool[index] = b
  get_static,    ///< dst = pool[index]
  put_static,    ///< pool[index] = b
  array_load,    ///< dst = a[b]
  array_store,   ///< a[b] = c
  array_length,  ///< dst = a.length

  new_object,       ///< dst = new pool[index]
  new_array,        ///< dst = new type[a], or new pool[index][a] if `type` is reference
  new_multi_array,  ///< dst = an array of class pool[index], with the arguments as lengths
  check_cast,       ///< (pool[index]) a; no result
  instance_of,      ///< dst = a instanceof pool[index]
  monitor_enter,    ///< of a
  monitor_exit,     ///< of a

  // dst = pool[index](arguments). `type` is the widened result's, or void_.
  invoke_virtual,
  invoke_special,
  invoke_static,
  invoke_interface,
  invoke_dynamic,
};

enum class Condition : std::uint8_t { equal, not_equal, less, greater_equal, greater, less_equal };

struct Operand {
  Register reg;
  Type type;  ///< widened
};

struct Instruction {
  Op op;
  Type type = Type::void_;
  Type to = Type::void_;
  Condition condition = Condition::equal;
  Register dst = 0;
  Register a = 0;
  Register b = 0;
  Register c = 0;
  std::uint16_t bci = 0;  ///< of the bytecode that does this work
  std::uint16_t argument_count = 0;
  std::uint32_t index = 0;  ///< into the constant pool, the instructions or the switches
  /// For instructions with arguments, where those start in RegisterCode::operands.
  std::int64_t constant = 0;

  /// The widened type that is written to `dst`, or void_ if nothing is.
  Type result_type() const;
  bool can_throw() const;
  bool is_call() const { return op >= Op::invoke_virtual; }
  /// Of a call.
  bool has_receiver() const { return op != Op::invoke_static && op != Op::invoke_dynamic; }
  /// Null passes these without their being linked.
  bool tests_type() const { return op == Op::check_cast || op == Op::instance_of; }
  /// Whether it must be linked before it runs.
  bool names_pool_entry() const {
    return op == Op::load_constant || (op >= Op::get_field && op <= Op::put_static) ||
           (op >= Op::new_object && op <= Op::instance_of) || is_call();
  }
  /// Whether the next instruction can follow this one.
  bool falls_through() const;
};

struct Switch {
  struct Case {
    std::int32_t key;
    std::uint32_t target;
  };
  std::vector<Case> cases;  ///< sorted by key
  std::uint32_t otherwise;
};

/// Covers the instructions from start up to end. The first that matches wins.
struct Handler {
  std::uint32_t start;
  std::uint32_t end;
  std::uint32_t target;  ///< a catch_
  PoolIndex catch_type;  ///< 0 catches everything
};

struct RegisterCode {
  /// Throws classfile::Error for code that is malformed or uses the stack inconsistently.
  static RegisterCode lower(const ClassFile& file, const MethodInfo& method);

  std::vector<Instruction> instructions;
  std::vector<Operand> operands;
  std::vector<Switch> switches;
  std::vector<Handler> handlers;
  /// The register of each local variable, by slot; kNoRegister for one that the code never names.
  std::vector<Register> locals;
  std::uint32_t register_count = 0;  ///< at least 1, and at most 65,535

  std::span<const Operand> arguments(const Instruction& call) const {
    return {operands.data() + call.constant, call.argument_count};
  }

  /// By register: whether it is a local variable, and not a place on the operand stack.
  std::vector<bool> find_locals() const;
  /// Every register that the instruction reads, arguments included.
  void for_each_input(const Instruction& instruction, support::FunctionRef<void(Operand)> visit) const;
  /// Where control can go from instruction `index` without an exception.
  void for_each_successor(std::uint32_t index, support::FunctionRef<void(std::uint32_t)> visit) const;
  /// The handlers that an exception at `index` may reach, in order, up to the first catch-all. None if it cannot throw.
  void for_each_handler(std::uint32_t index, support::FunctionRef<void(const Handler&)> visit) const;
};

/// A listing for people: an instruction a line, then the handlers.
std::string to_string(const RegisterCode& code, const ConstantPool& pool);

}  // namespace classfile
