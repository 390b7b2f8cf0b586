/// Control flow: finds the blocks that can be reached, lowers each once, and has them laid out.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "classfile/error.h"
#include "classfile/lowering/blocks.h"
#include "classfile/lowering/operand_stack.h"
#include "classfile/lowering/operations.h"
#include "classfile/lowering/outline.h"
#include "classfile/lowering/subroutines.h"
#include "classfile/operands.h"
#include "classfile/parser/format_checker.h"
#include "classfile/register_code.h"

namespace classfile {
namespace {

using enum Opcode;
using Kind = Block::Kind;

/// Bounds the bytes of code lowered, the stack entries carried between blocks and the exception edges. The longest
/// method has 65,535 bytes, so in practice only nested subroutines, whose copies multiply, come near.
constexpr std::size_t kMaxWork = 2'000'000;
/// Each block also searches the table of handlers, which is much cheaper.
constexpr std::size_t kRowsPerWork = 64;

class Lowering {
public:
  Lowering(const ClassFile& file, const MethodInfo& method)
      : file_(file),
        method_(method),
        code_(*method.code),
        outline_(code_),
        subroutines_(outline_),
        stack_(method, result_.instructions),
        operations_(file, stack_, result_.operands),
        block_at_(code_.bytes.size(), kNoBlock) {
    result_.instructions.reserve(code_.bytes.size() / 2 + 4);
    blocks_.reserve(code_.bytes.size() / 8 + 2);
  }

  RegisterCode run() && {
    if (outline_.has_subroutines() && file_.major_version >= kJava7) reject_code("jsr or ret in a class after Java 6");
    reach(add_block({.kind = Kind::prologue}));
    while (!pending_.empty()) {
      const BlockId id = pending_.back();
      pending_.pop_back();
      lower_block(id);
    }
    lay_out(blocks_, catches_, result_);
    result_.register_count = std::max(stack_.register_count(), 1U);
    result_.locals = stack_.locals();
    return std::move(result_);
  }

private:
  Block& current() { return blocks_[current_]; }
  bool is_synchronized() const { return method_.access & kSynchronized; }

  void charge(std::size_t work) {
    work_ += work;
    if (work_ > kMaxWork) reject_code("Method is too complex: too many subroutine copies, handlers or stack entries");
  }

  // Finding blocks.

  BlockId add_block(const Block& block) {
    blocks_.push_back(block);
    return blocks_.size() - 1;
  }

  BlockId reach(BlockId id) {
    if (!std::exchange(blocks_[id].is_reached, true)) pending_.push_back(id);
    return id;
  }

  /// The block for arriving at `bci` with `stack`. A stack map may call a stack slot unusable, and so let values of
  /// different types meet there; then the block is copied for each.
  BlockId find_block(Kind kind, std::uint32_t bci, std::span<const OperandStack::Value> stack) {
    if (bci == code_.bytes.size()) reject_code("Control flow falls through code end");
    const std::uint32_t context = subroutines_.context_at(bci, stack);
    const auto type_of_value = [](const OperandStack::Value& value) { return widened(value.type); };
    charge(1 + stack.size());
    for (BlockId id = block_at_[bci]; id != kNoBlock; id = blocks_[id].other_copy) {
      const Block& block = blocks_[id];
      charge(1);
      if (block.kind != kind || block.context != context) continue;
      charge(stack.size());
      const auto types = std::span(entry_types_).subspan(block.first_type, block.depth);
      if (std::ranges::equal(types, stack, {}, {}, type_of_value)) return id;
    }
    block_at_[bci] = add_block({.kind = kind,
                                .bci = bci,
                                .context = context,
                                .first_type = std::uint32_t(entry_types_.size()),
                                .depth = std::uint32_t(stack.size()),
                                .other_copy = block_at_[bci]});
    for (const OperandStack::Value& value : stack) entry_types_.push_back(type_of_value(value));
    return block_at_[bci];
  }

  /// The stack must be settled.
  BlockId target(std::uint32_t bci) { return reach(find_block(Kind::plain, bci, stack_.values())); }

  // Lowering one block.

  void lower_block(BlockId id) {
    current_ = id;
    const Block block = current();
    charge(code_.handlers.size() / kRowsPerWork);
    current().begin = result_.instructions.size();
    subroutines_.enter(block.context);
    stack_.start_block();
    move_to(block.bci);
    for (std::size_t depth = 0; depth < block.depth; ++depth) {
      const Type type = entry_types_[block.first_type + depth];
      if (type == kReturnAddress)
        stack_.push_constant(type, subroutines_.on_stack(depth));
      else
        stack_.push_settled(type);
    }

    switch (block.kind) {
      case Kind::prologue:
        if (is_synchronized()) lock();
        continue_at(0);
        break;
      case Kind::handler:
        stack_.emit({.op = Op::catch_, .type = Type::reference});
        if (outline_.has_normal_entry(block.bci))
          continue_at(block.bci);
        else
          lower_bytecodes(block.bci);
        break;
      case Kind::plain: lower_bytecodes(block.bci); break;
      case Kind::unlock: unlock_and_rethrow(); break;
    }
    current().end = result_.instructions.size();
    find_catches();
  }

  void move_to(std::uint32_t bci) {
    stack_.set_bci(bci);
    current().last_bci = bci;
  }

  static bool covers(const ExceptionHandler& handler, std::uint32_t bci) {
    return handler.start <= bci && bci < handler.end;
  }

  void lower_bytecodes(std::uint32_t bci) {
    const bool has_handlers = std::any_of(code_.handlers.begin(), code_.handlers.end(),
                                          [&](const ExceptionHandler& handler) { return covers(handler, bci); });
    do {
      const Bytecode code = Bytecode::decode(code_.bytes, bci);
      check_operands(file_, code_, code);
      charge(code.next - bci);
      move_to(bci);
      if (code.jumps() || !code.falls_through()) return lower_exit(code);
      if (code.opcode == astore && stack_.peek().type == kReturnAddress)
        subroutines_.store(code.operand, stack_.peek().bits);
      operations_.lower(code, has_handlers);
      bci = code.next;
    } while (!outline_.starts_block(bci));
    continue_at(bci);
  }

  void find_catches() {
    const Block block = current();
    const auto instructions = result_.instructions.begin();
    current().can_throw = std::any_of(instructions + block.begin, instructions + block.end - (block.unlocks ? 2 : 0),
                                      [](const Instruction& instruction) { return instruction.can_throw(); });
    if (!current().can_throw || block.kind == Kind::prologue || block.kind == Kind::unlock) return;

    const std::size_t first = catches_.size();
    subroutines_.enter(block.context);
    bool catches_all = false;
    for (std::uint32_t row = 0; row < code_.handlers.size() && !catches_all; ++row) {
      const ExceptionHandler& handler = code_.handlers[row];
      if (!covers(handler, block.bci)) continue;
      catches_.push_back({row, reach(find_block(Kind::handler, handler.target, {})), handler.catch_type});
      catches_all = handler.catch_type == 0;
    }
    if (is_synchronized() && !catches_all)
      catches_.push_back({std::uint32_t(code_.handlers.size()), reach(unlock_), 0});
    current().first_catch = first;
    current().catch_count = catches_.size() - first;
  }

  // Leaving a block.

  void lower_exit(const Bytecode& code) {
    if (code.is_return()) return lower_return(code);
    if (code.is_switch()) return lower_switch(code);
    switch (code.opcode) {
      case athrow: return stack_.emit({.op = Op::throw_, .type = Type::reference, .a = stack_.pop(Type::reference)});
      case jsr: stack_.push_constant(kReturnAddress, code.next); [[fallthrough]];
      case goto_: return continue_at(code.operand);
      case ret: return continue_at(subroutines_.in_local(code.operand));
      default: return lower_branch(code);
    }
  }

  void continue_at(std::uint32_t bci) {
    const BlockId next = find_block(Kind::plain, bci, stack_.values());
    // Returning on the spot saves a jump and a move, and a constant needs no narrowing.
    if (const Bytecode code = Bytecode::decode(code_.bytes, bci); code.is_return()) {
      move_to(bci);
      return lower_return(code);
    }
    stack_.settle();
    current().next = reach(next);
  }

  void lower_branch(const Bytecode& code) {
    const bool has_two_operands = code.in(if_icmpeq, if_acmpne);
    const Opcode family = code.opcode >= ifnull      ? ifnull
                          : code.opcode >= if_acmpeq ? if_acmpeq
                          : has_two_operands         ? if_icmpeq
                                                     : ifeq;
    Instruction branch{.op = has_two_operands ? Op::branch : Op::branch_zero,
                       .type = family >= if_acmpeq ? Type::reference : Type::int_,
                       .condition = Condition(code.offset_from(family))};
    stack_.settle(has_two_operands ? 2 : 1);
    if (has_two_operands) branch.b = stack_.pop(branch.type);
    branch.a = stack_.pop(branch.type);
    branch.index = target(code.operand);
    stack_.emit(branch);
    const BlockId next = target(code.next);
    current().next = next;
  }

  void lower_switch(const Bytecode& code) {
    stack_.settle(1);
    stack_.emit({.op = Op::switch_,
                 .type = Type::int_,
                 .a = stack_.pop(Type::int_),
                 .index = std::uint32_t(result_.switches.size())});
    Switch table{.otherwise = target(code.operand)};
    code.for_each_case(code_.bytes,
                       [&](std::int32_t key, std::int32_t bci) { table.cases.push_back({key, target(bci)}); });
    result_.switches.push_back(std::move(table));
  }

  void lower_return(const Bytecode& code) {
    const char last = method_.descriptor.back();
    const bool returns_array = method_.descriptor.end()[-2] == '[';
    const Type declared = returns_array ? Type::reference : type_of({&last, 1});
    const Type type = code.opcode == return_ ? Type::void_ : code.type_from(ireturn);
    if (type != widened(declared)) reject_code("Wrong return type in function");
    if (type != declared) operations_.narrow(declared);
    const Register value = type == Type::void_ ? 0 : stack_.pop(type);
    if (is_synchronized()) {
      stack_.emit({.op = Op::monitor_exit, .type = Type::reference, .a = lock_});
      current().unlocks = true;
    }
    stack_.emit({.op = Op::return_, .type = type, .a = value});
  }

  // Synchronized methods. These instructions go round the operand stack, which may have no room for them.

  void lock() {
    lock_ = stack_.new_register();
    unlock_ = add_block({.kind = Kind::unlock});
    if (method_.access & kStatic)
      append_for_monitor({.op = Op::load_constant, .dst = lock_, .index = file_.this_class});
    else
      append_for_monitor({.op = Op::move, .dst = lock_, .a = 0});
    append_for_monitor({.op = Op::monitor_enter, .a = lock_});
  }

  void unlock_and_rethrow() {
    const Register exception = stack_.new_register();
    append_for_monitor({.op = Op::catch_, .dst = exception});
    append_for_monitor({.op = Op::monitor_exit, .a = lock_});
    append_for_monitor({.op = Op::throw_, .a = exception});
  }

  void append_for_monitor(Instruction instruction) {
    instruction.type = Type::reference;
    result_.instructions.push_back(instruction);
  }

  const ClassFile& file_;
  const MethodInfo& method_;
  const Code& code_;
  RegisterCode result_;
  Outline outline_;
  Subroutines subroutines_;
  OperandStack stack_;
  Operations operations_;

  std::vector<Block> blocks_;
  std::vector<BlockId> block_at_;  ///< by bci: the newest copy
  std::vector<Type> entry_types_;
  std::vector<Catch> catches_;
  std::vector<BlockId> pending_;
  BlockId current_ = kNoBlock;
  std::size_t work_ = 0;

  Register lock_ = 0;
  BlockId unlock_ = kNoBlock;
};

}  // namespace

RegisterCode RegisterCode::lower(const ClassFile& file, const MethodInfo& method) {
  try {
    if (!method.code) reject_code("Method has no code");
    return Lowering(file, method).run();
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("(class: {}, method: {} signature: {}) {}", file.name(), method.name,
                                          method.descriptor, error.what()));
  }
}

}  // namespace classfile
