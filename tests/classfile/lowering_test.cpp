#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "classfile/liveness.h"
#include "classfile/lock_balance.h"
#include "classfile/register_code.h"
#include "tests/classfile/class_builder.h"

namespace classfile::test {
namespace {

using enum Opcode;
using Catch::Contains;

struct Fixture {
  RegisterCode lower(const Method& method) {
    builder.methods.clear();
    builder.add(method);
    file = builder.parse();
    return RegisterCode::lower(*file, file->methods[0]);
  }
  /// On one line.
  std::string listing(const Method& method) {
    const RegisterCode code = lower(method);
    std::string text = to_string(code, file->pool);
    text.pop_back();
    for (std::size_t at = 0; (at = text.find('\n', at)) != text.npos;) text.replace(at, 1, "; ");
    return text;
  }
  std::string rejection(const Method& method) {
    return error_from(Error::Kind::verify, [&] { lower(method); });
  }

  ClassBuilder builder;
  std::unique_ptr<const ClassFile> file;
  Bytes call = {invokestatic, builder.member(Tag::method, "f", "()I")};
};

/// Runs code that only moves, adds and subtracts ints, and jumps.
std::int64_t run(const RegisterCode& code, std::vector<std::int64_t> registers) {
  registers.resize(code.register_count);
  for (std::uint32_t index = 0;;) {
    const Instruction& i = code.instructions.at(index++);
    switch (i.op) {
      case Op::move: registers[i.dst] = registers[i.a]; break;
      case Op::constant: registers[i.dst] = i.constant; break;
      case Op::add: registers[i.dst] = std::int32_t(registers[i.a] + registers[i.b]); break;
      case Op::subtract: registers[i.dst] = std::int32_t(registers[i.a] - registers[i.b]); break;
      case Op::add_constant: registers[i.dst] = std::int32_t(registers[i.a] + i.constant); break;
      case Op::jump: index = i.index; break;
      case Op::branch_zero: index = (registers[i.a] == 0) == (i.condition == Condition::equal) ? i.index : index; break;
      default: REQUIRE(i.op == Op::return_); return registers[i.a];
    }
  }
}

TEST_CASE_METHOD(Fixture, "loads, stores and small constants cost no instructions") {
  CHECK(listing({"(JII)I", {iload_2, iload_3, imul, istore_2, nop, iconst_3, iload_2, iadd, ireturn}}) ==
        "0: r1 = multiply.int r1, r2; 1: r3 = add_constant.int r1, 3; 2: return.int r3");
  CHECK(listing({"(I)I", {call, dup, istore_0, ireturn}}) == "0: r0 = invoke_static.int T.f; 1: return.int r0");
  CHECK(listing({"(I)I", {iload_0, wide, iinc, u2(0), u2(-300), ireturn}}) ==
        "0: r1 = move.int r0; 1: r0 = add_constant.int r0, -300; 2: return.int r1");
  CHECK(listing({"(J)J", {iconst_1, lload_0, dup2_x1, pop2, pop, lreturn}}) == "0: return.long r0");
}

TEST_CASE_METHOD(Fixture, "a failed cast leaves the local as a handler expects it") {
  const Bytes code = {aload_0, iconst_0, aaload, checkcast, u2(kThisClass), astore_0, aload_0, areturn};
  CHECK_THAT(listing({"([LT;)LT;", code}), Contains("r0 = array_load r0, r1; 2: check_cast r0, T; 3: return r0"));
  CHECK_THAT(listing({"([LT;)LT;", {code, aload_0, areturn}, {{0, 7, 9, 0}}}),
             Contains("r2 = array_load r0, r1; 2: check_cast r2, T; 3: r0 = move r2"));
}

TEST_CASE_METHOD(Fixture, "random stack shuffles compute what a stack machine does") {
  const unsigned seed = GENERATE(range(0U, 300U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const std::vector<std::int64_t> arguments = {1009, 20'011, 300'007};
  std::vector<std::int64_t> locals = arguments;
  std::vector<std::int64_t> stack;
  Bytes code;
  const auto take = [&] {
    const std::int64_t top = stack.back();
    stack.pop_back();
    return top;
  };
  const auto subtract = [&] {
    code += isub;
    const std::int64_t right = take();
    stack.back() = std::int32_t(stack.back() - right);
  };
  for (int step = 0; step < 60; ++step) {
    const int slot = int(random() % 3);
    const int form = int(random() % 6);
    switch (stack.size() < 4 ? random() % 2 : random() % 9) {
      case 0: code += {iload, slot}, stack.push_back(locals[slot]); break;
      case 1: code += {bipush, step}, stack.push_back(step); break;
      case 2: code += {istore, slot}, locals[slot] = take(); break;
      case 3: code += {iinc, slot, 7}, locals[slot] += 7; break;
      case 4: code += swap, std::swap(stack.end()[-1], stack.end()[-2]); break;
      case 5: code += {ifeq, u2(3)}, take(); break;
      case 6: subtract(); break;
      case 7: code += iadd, stack.push_back(std::int32_t(take() + take())); break;
      default:
        code += int(dup) + form;
        const std::vector copies(stack.end() - 1 - form / 3, stack.end());
        stack.insert(stack.end() - std::ssize(copies) - form % 3, copies.begin(), copies.end());
    }
  }
  for (int slot = 0; slot < 3; ++slot) code += {iload, slot}, stack.push_back(locals[slot]);
  while (stack.size() > 1) subtract();
  CHECK(run(lower({.descriptor = "(III)I", .code = {code, ireturn}, .max_stack = 200}), arguments) == stack[0]);
}

TEST_CASE_METHOD(Fixture, "returns are narrowed unless they are known to fit") {
  CHECK(listing({"(I)B", {iload_0, ireturn}}) == "0: r1 = convert.int r0, byte; 1: return.int r1");
  CHECK(listing({.descriptor = "(I)Z", .code = {iload_0, ireturn}, .max_stack = 1}) ==
        "0: r1 = constant.int 1; 1: r1 = and.int r0, r1; 2: return.int r1");
  CHECK(listing({"(I)Z", {iload_0, ifeq, u2(7), iconst_1, goto_, u2(4), iconst_0, ireturn}}) ==
        "0: branch_zero.int r0, == -> 3; 1: r1 = constant.int 1; 2: return.int r1; 3: r1 = constant.int 0; "
        "4: return.int r1");
}

TEST_CASE_METHOD(Fixture, "switches, wide jumps and dead code") {
  CHECK(listing({"(I)V",
                 {iload_0, tableswitch, 0, 0, u4(23), u4(-1), u4(0), u4(-1), u4(24), return_, goto_w, u4(0), call}}) ==
        "0: switch.int r0, -1 -> 0, 0 -> 2, else -> 1; 1: return; 2: jump -> 2");
}

TEST_CASE_METHOD(Fixture, "a handler that is also fallen into gets a catch of its own") {
  CHECK(listing({"()V", {call, pop, aconst_null, athrow}, {{0, 3, 5, kThisClass}}}) ==
        "0: r0 = invoke_static.int T.f; 1: r0 = constant null; 2: jump -> 4; 3: r0 = catch; 4: throw r0; "
        "[0, 1) T -> 3");
}

TEST_CASE_METHOD(Fixture, "a synchronized method locks once and unlocks on every path") {
  CHECK(listing({"()V", {call, ifne, u2(-3), return_}, {}, kStatic | kSynchronized}) ==
        "0: r0 = load_constant T; 1: monitor_enter r0; 2: r1 = invoke_static.int T.f; 3: branch_zero.int r1, != -> 2; "
        "4: monitor_exit r0; 5: return; 6: r2 = catch; 7: monitor_exit r0; 8: throw r2; [2, 4) any -> 6");
  CHECK(listing({.descriptor = "()V", .code = return_, .access = kSynchronized, .max_stack = 0}) ==
        "0: r1 = move r0; 1: monitor_enter r1; 2: monitor_exit r1; 3: return");
}

TEST_CASE_METHOD(Fixture, "subroutines are copied for each caller") {
  const Bytes main = {jsr, u2(8), jsr, u2(5), iload_0, ireturn};
  const Bytes outer = {astore_1, iinc, 0, 1, jsr, u2(8), iinc, 0, 10, ret, 1};
  CHECK(run(lower({"(I)I", {main, outer, astore_2, iinc, 0, 100, ret, 2}}), {0}) == 222);
  // The inner one returns from both.
  CHECK(run(lower({"(I)I", {main, outer, astore_2, iinc, 0, 100, ret, 1}}), {0}) == 202);
}

TEST_CASE_METHOD(Fixture, "code after a jump out of a subroutine is not copied") {
  Bytes code;
  for (int i = 0; i < 50; ++i) code += {jsr, u2(6), goto_, u2(10), astore_1, iload_0, ifeq, u2(5), ret, 1};
  CHECK(lower({"(I)V", {code, return_}}).instructions.size() < 200);
}

TEST_CASE_METHOD(Fixture, "subroutines that multiply without end are refused") {
  Bytes code = {jsr, u2(4), return_};
  for (int depth = 0; depth < 40; ++depth) code += {astore, depth, jsr, u2(8), jsr, u2(5), ret, depth};
  CHECK_THAT(rejection({.descriptor = "()V", .code = {code, astore, 40, ret, 40}, .max_locals = 41}),
             Contains("too complex"));
}

TEST_CASE_METHOD(Fixture, "malformed code is rejected") {
  const std::pair<const char*, Bytes> cases[] = {
      {"underflow", {pop, return_}},
      {"overflow", {lconst_0, dup2, dup2, dup2, dup2, return_}},
      {"Bad type", {fconst_0, iconst_0, iadd, return_}},
      {"Bad type", {jsr, u2(3), athrow}},
      {"split long", {lconst_0, dup, return_}},
      {"split long", {lconst_0, iconst_0, swap, return_}},
      {"overflow", {iconst_0, goto_, u2(-1)}},
      {"Bad type", {iconst_0, dup, ifeq, u2(4), i2f, ineg, return_}},
      {"local variable", {lload, 7, return_}},
      {"constant pool", {getstatic, u2(kThisClass), return_}},
      {"constant pool", {ldc_w, u2(9999), return_}},
      {"wrong size", {ldc2_w, u2(kThisClass), return_}},
      {"Illegal target", {goto_, u2(-1)}},
      {"into an instruction", {goto_, u2(1)}},
      {"falls through", nop},
      {"past the end", {sipush, 0}},
      {"Bad instruction", 0xFE},
      {"return type", {iconst_0, ireturn}},
      {"no return address", {ret, 0}},
  };
  for (const auto& [expected, code] : cases) CHECK_THAT(rejection({"()V", code}), Contains(expected));
}

TEST_CASE_METHOD(Fixture, "values of different types may meet on the stack if nothing uses them") {
  CHECK(rejection({"()V", {iconst_0, dup, ifeq, u2(4), i2f, nop, return_}}) == "no error");
}

std::string live(const RegisterCode& code, std::uint32_t index, bool across = false) {
  std::string text;
  const auto add = [&](Operand operand) { text += descriptor_letter(operand.type) + std::to_string(operand.reg); };
  if (across)
    Liveness(code).for_each_live_across(index, add);
  else
    Liveness(code).for_each_live_before(index, add);
  return text;
}

TEST_CASE_METHOD(Fixture, "an argument is dead during its call unless it is read again") {
  const Bytes use = {invokestatic, builder.member(Tag::method, "use", "(LT;LT;)I")};
  const RegisterCode code =
      lower({"(LT;LT;LT;)V", {aload_0, aload_1, use, istore_0, iload_0, ifeq, u2(3), aload_1, athrow}});
  CHECK(live(code, 0) == "L0L1");
  CHECK(live(code, 0, true) == "L1");
  CHECK(live(code, 1) == "I0L1");
}

TEST_CASE_METHOD(Fixture, "what a handler reads is live across the call, even in the result's register") {
  const RegisterCode code = lower({"(LT;)I", {call, istore_0, iload_0, ireturn, aload_0, athrow}, {{0, 4, 6, 0}}});
  CHECK(code.instructions[0].dst == 0);
  CHECK(live(code, 0, true) == "L0");
  CHECK(live(code, 1) == "I0");
}

TEST_CASE_METHOD(Fixture, "a loop keeps alive what its next round reads") {
  const RegisterCode code = lower({"(LT;)V", {aload_0, monitorenter, call, ifne, u2(-5), return_}});
  CHECK(live(code, 1, true) == "L0");
  CHECK(live(code, 3).empty());
}

TEST_CASE_METHOD(Fixture, "a move that nothing reads keeps nothing alive") {
  const RegisterCode code = lower({"(LT;LT;)V", {aload_0, astore_2, aload_1, astore_3, aload_3, athrow}});
  CHECK(live(code, 0) == "L1");
}

TEST_CASE_METHOD(Fixture, "locks are balanced if each way out releases just what was taken") {
  CHECK(has_balanced_locks(lower({"(LT;)V", {aload_0, dup, astore_1, monitorenter, aload_1, monitorexit, return_}})));
  CHECK_FALSE(has_balanced_locks(lower({"(LT;)V", {aload_0, monitorenter, return_}})));
  CHECK_FALSE(has_balanced_locks(lower({"(LT;LT;)V", {aload_0, monitorenter, aload_1, monitorexit, return_}})));
  CHECK_FALSE(has_balanced_locks(lower({"(LT;)V", {aload_0, monitorenter, aload_0, athrow}})));
}

TEST_CASE_METHOD(Fixture, "the longest method, with thousands of live locals") {
  constexpr int kLocals = 6500;
  Bytes code = iconst_0;
  for (int slot = 0; slot < kLocals; ++slot) code += {iconst_1, wide, istore, u2(slot)};
  for (int slot = 0; slot < kLocals; ++slot) code += {wide, iload, u2(slot), iadd};
  const RegisterCode lowered = lower({.descriptor = "()I", .code = {code, ireturn}, .max_locals = kLocals});
  CHECK(run(lowered, {}) == kLocals);
  const std::string all = live(lowered, kLocals);
  CHECK(std::count(all.begin(), all.end(), 'I') == kLocals);
}

}  // namespace
}  // namespace classfile::test
