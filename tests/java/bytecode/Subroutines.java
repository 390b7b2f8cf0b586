import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.RetInstruction;
import java.lang.constant.ConstantDescs;

/** jsr and ret, as compilers wrote `finally` before Java 6, and in odder ways. */
public class Subroutines {
  public static void main(String[] args) {
    Generated.report("two callers", Generated.function(Generated.OLD, Subroutines::twoCallers));
    Generated.report("nested", Generated.function(Generated.OLD, Subroutines::nested));
    Generated.report("return from both", Generated.function(Generated.OLD, Subroutines::returnFromBoth));
    Generated.report("finally", Generated.function(Generated.OLD, Subroutines::tryFinally));
    Generated.report("catch inside", Generated.function(Generated.OLD, Subroutines::catchInside));
    Generated.report("continue", Generated.function(Generated.OLD, Subroutines::leaveByJump));
    Generated.report("synchronized", Generated.function(Generated.OLD,
        c -> c.withMethodBody("g", Generated.type("(I)I"), Generated.STATIC | ClassFile.ACC_SYNCHRONIZED,
            Subroutines::tryFinally),
        b -> b.iload(0).invokestatic(Generated.T, "g", Generated.type("(I)I")).ireturn()));
  }

  static CodeBuilder jsr(CodeBuilder b, Label subroutine) {
    return b.with(JsrInstruction.of(subroutine));
  }

  static void ret(CodeBuilder b, int local) {
    b.with(RetInstruction.of(local));
  }

  /** Local 2 holds an int for one caller and a string for the other, and a value waits on the stack. */
  static void twoCallers(CodeBuilder b) {
    Label triple = b.newLabel();
    jsr(b.bipush(7).istore(2).iconst_1(), triple).iload(2).iadd();
    jsr(b.iload(0).invokestatic(ConstantDescs.CD_String, "valueOf", Generated.type("(I)Ljava/lang/String;")).astore(2),
        triple);
    b.aload(2).invokevirtual(ConstantDescs.CD_String, "length", Generated.type("()I")).iadd().iload(0).iadd().ireturn();
    ret(b.labelBinding(triple).astore(300).iconst_3().imul().bipush(100).newarray(TypeKind.INT).pop(),
        300);
  }

  static void nested(CodeBuilder b) {
    Label outer = b.newLabel();
    Label inner = b.newLabel();
    Label skip = b.newLabel();
    jsr(jsr(b, outer), outer).iload(0).ireturn();
    b.labelBinding(outer).astore(1).iinc(0, 1).iload(0).iconst_3().iand().ifeq(skip);
    ret(jsr(b, inner).labelBinding(skip).iinc(0, 10), 1);
    ret(b.labelBinding(inner).astore(2).iinc(0, 100), 2);
  }

  static void returnFromBoth(CodeBuilder b) {
    Label outer = b.newLabel();
    Label inner = b.newLabel();
    jsr(jsr(b, outer), outer).iload(0).ireturn();
    jsr(b.labelBinding(outer).astore(1).iinc(0, 1), inner).iconst_m1().ireturn();
    ret(b.labelBinding(inner).astore(2).iinc(0, 100), 1);
  }

  /** try { try { x = 100 / (x % 3); } finally { x += 1000; } return x; } catch (Throwable t) { return -x; } */
  static void tryFinally(CodeBuilder b) {
    Label cleanUp = b.newLabel();
    Label start = b.newBoundLabel();
    b.bipush(100).iload(0).iconst_3().irem().idiv().istore(0);
    Label end = b.newBoundLabel();
    jsr(b, cleanUp).iload(0).ireturn();
    Label any = b.newBoundLabel();
    jsr(b.astore(1), cleanUp).aload(1).athrow();
    ret(b.labelBinding(cleanUp).astore(2).iinc(0, 1000), 2);
    Label outer = b.newBoundLabel();
    b.pop().iload(0).ineg().ireturn();
    b.exceptionCatchAll(start, end, any).exceptionCatchAll(start, outer, outer);
  }

  static void catchInside(CodeBuilder b) {
    Label divide = b.newLabel();
    jsr(jsr(b, divide).iinc(0, 1), divide).iload(0).ireturn();
    Label start = b.labelBinding(divide).astore(1).newBoundLabel();
    Label done = b.iload(0).iload(0).iconst_3().iand().idiv().istore(0).newBoundLabel();
    ret(b, 1);
    Label handler = b.newBoundLabel();
    b.pop().iinc(0, 50).goto_(done).exceptionCatchAll(start, done, handler);
  }

  /** A `finally` that continues the loop round it, and so is entered again without having returned. */
  static void leaveByJump(CodeBuilder b) {
    Label cleanUp = b.newLabel();
    Label loop = b.newBoundLabel();
    jsr(b, cleanUp).iload(0).ireturn();
    ret(b.labelBinding(cleanUp).astore(1).iinc(0, 3).iload(0).bipush(7).irem().ifne(loop), 1);
  }
}
