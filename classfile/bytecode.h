/// The JVM's instructions (JVMS 6), decoded one at a time.
#pragma once

#include <cstdint>
#include <string_view>

#include "classfile/class_file.h"
#include "support/function_ref.h"

namespace classfile {

// clang-format off
enum class Opcode : std::uint8_t {
  nop, aconst_null, iconst_m1, iconst_0, iconst_1, iconst_2, iconst_3, iconst_4, iconst_5, lconst_0, lconst_1,
  fconst_0, fconst_1, fconst_2, dconst_0, dconst_1, bipush, sipush, ldc, ldc_w, ldc2_w,
  iload, lload, fload, dload, aload,
  iload_0, iload_1, iload_2, iload_3, lload_0, lload_1, lload_2, lload_3, fload_0, fload_1, fload_2, fload_3,
  dload_0, dload_1, dload_2, dload_3, aload_0, aload_1, aload_2, aload_3,
  iaload, laload, faload, daload, aaload, baload, caload, saload,
  istore, lstore, fstore, dstore, astore,
  istore_0, istore_1, istore_2, istore_3, lstore_0, lstore_1, lstore_2, lstore_3, fstore_0, fstore_1, fstore_2,
  fstore_3, dstore_0, dstore_1, dstore_2, dstore_3, astore_0, astore_1, astore_2, astore_3,
  iastore, lastore, fastore, dastore, aastore, bastore, castore, sastore,
  pop, pop2, dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2, swap,
  iadd, ladd, fadd, dadd, isub, lsub, fsub, dsub, imul, lmul, fmul, dmul, idiv, ldiv, fdiv, ddiv,
  irem, lrem, frem, drem, ineg, lneg, fneg, dneg,
  ishl, lshl, ishr, lshr, iushr, lushr, iand, land, ior, lor, ixor, lxor, iinc,
  i2l, i2f, i2d, l2i, l2f, l2d, f2i, f2l, f2d, d2i, d2l, d2f, i2b, i2c, i2s,
  lcmp, fcmpl, fcmpg, dcmpl, dcmpg,
  ifeq, ifne, iflt, ifge, ifgt, ifle, if_icmpeq, if_icmpne, if_icmplt, if_icmpge, if_icmpgt, if_icmple,
  if_acmpeq, if_acmpne, goto_, jsr, ret, tableswitch, lookupswitch,
  ireturn, lreturn, freturn, dreturn, areturn, return_,
  getstatic, putstatic, getfield, putfield,
  invokevirtual, invokespecial, invokestatic, invokeinterface, invokedynamic,
  new_, newarray, anewarray, arraylength, athrow, checkcast, instanceof, monitorenter, monitorexit,
  wide, multianewarray, ifnull, ifnonnull, goto_w, jsr_w,
};
// clang-format on
static_assert(int(Opcode::iinc) == 132 && int(Opcode::jsr_w) == 201);

/// Throws Error::Kind::verify.
[[noreturn, gnu::cold]] void reject_code(std::string_view reason);

/// An instruction in its general form: `iload_0` and `wide iload` are `iload`, every int constant is `sipush`, and
/// `ldc_w`, `goto_w` and `jsr_w` lose their `_w`.
struct Bytecode {
  /// Rejects an unknown opcode, and an instruction that does not fit in `code`.
  static Bytecode decode(ByteView code, std::uint32_t bci);

  Opcode opcode;
  std::uint32_t bci;
  std::uint32_t next;        ///< the bci that follows
  std::int32_t operand = 0;  ///< a constant, a local, a pool index, an array type, or the bci to jump to by default
  std::int32_t extra = 0;    ///< an increment, dimensions, or the last two bytes of invokeinterface or invokedynamic

  bool in(Opcode first, Opcode last) const { return opcode >= first && opcode <= last; }
  /// The place of the opcode in the family that starts with `first`.
  unsigned offset_from(Opcode first) const { return unsigned(opcode) - unsigned(first); }
  /// The type in a family that is ordered int, long, float, double, reference, byte, char, short.
  Type type_from(Opcode first) const;

  bool is_store() const { return in(Opcode::istore, Opcode::astore); }
  bool is_switch() const { return in(Opcode::tableswitch, Opcode::lookupswitch); }
  bool is_return() const { return in(Opcode::ireturn, Opcode::return_); }
  /// Whether `operand` is a bci.
  bool jumps() const { return in(Opcode::ifeq, Opcode::jsr) || is_switch() || in(Opcode::ifnull, Opcode::ifnonnull); }
  /// True of `jsr`, whose subroutine may come back.
  bool falls_through() const {
    return opcode != Opcode::goto_ && opcode != Opcode::athrow && !in(Opcode::ret, Opcode::return_);
  }

  /// A switch's keys and their targets, without the default.
  void for_each_case(ByteView code, support::FunctionRef<void(std::int32_t key, std::int32_t target)> visit) const;

  /// Every bci that the instruction names. They may lie outside the code.
  template <class Visit>
  void for_each_target(ByteView code, Visit visit) const {
    if (jumps()) visit(operand);
    if (is_switch()) for_each_case(code, [&](std::int32_t, std::int32_t target) { visit(target); });
  }
};

inline Type Bytecode::type_from(Opcode first) const {
  using enum Type;
  static constexpr Type kOrder[] = {int_, long_, float_, double_, reference, byte, char_, short_};
  return kOrder[offset_from(first)];
}

}  // namespace classfile
