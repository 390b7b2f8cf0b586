import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Loops with two entrances, values that stay on the stack round a loop, and handlers that are also jumped to. */
public class OddControlFlow {
  public static void main(String[] args) {
    Generated.report("irreducible", Generated.function(Generated.NEW, b -> irreducible(b, 15)));
    IntUnaryOperator longLoop = Generated.function(Generated.NEW, b -> irreducible(b, -1));
    System.out.println("one long irreducible loop: " + longLoop.applyAsInt(300_001));
    Generated.report("state machine", Generated.function(Generated.NEW, OddControlFlow::stateMachine));
    Generated.report("shared handler", Generated.function(Generated.NEW, OddControlFlow::sharedHandler));
    Generated.report("loop by exception", Generated.function(Generated.NEW, OddControlFlow::loopByException));

    IntUnaryOperator locked = Generated.function(Generated.NEW,
        c -> c.withMethodBody("g", Generated.type("(I)I"), Generated.STATIC | ClassFile.ACC_SYNCHRONIZED, b -> {
          Label start = b.newBoundLabel();
          b.iinc(0, 1).iload(0).bipush(7).iand().ifne(start).iload(0).ireturn();
        }),
        b -> b.iload(0).invokestatic(Generated.T, "g", Generated.type("(I)I")).ireturn());
    Generated.report("synchronized loop at 0", locked);
    System.out.println("still locked: " + Thread.holdsLock(locked.getClass()));
  }

  /** Two values trade places on the stack in each round. */
  static void irreducible(CodeBuilder b, int mask) {
    Label first = b.newLabel();
    Label second = b.newLabel();
    Label done = b.newLabel();
    b.iload(0).loadConstant(mask).iand().istore(1).iconst_1().iload(0).iload(0).iconst_1().iand().ifne(second);
    b.labelBinding(first).iconst_3().imul().swap().iinc(1, -1).iload(1).iflt(done);
    b.labelBinding(second).iload(1).iadd().iinc(1, -1).iload(1).iflt(done).branch(Opcode.GOTO_W, first);
    b.labelBinding(done).isub().ireturn();
  }

  static void stateMachine(CodeBuilder b) {
    Label a = b.newLabel();
    Label c = b.newLabel();
    Label done = b.newLabel();
    b.lconst_1().iload(0).iconst_3().irem().tableswitch(done, List.of(SwitchCase.of(0, a), SwitchCase.of(1, c)));
    b.labelBinding(a).ldc(5L).lmul().iinc(0, 1).iload(0).bipush(29).ishl();
    b.lookupswitch(c, List.of(SwitchCase.of(Integer.MIN_VALUE, done), SwitchCase.of(1 << 30, a)));
    b.labelBinding(c).iload(0).i2l().ladd().goto_(a);
    b.labelBinding(done).l2i().ireturn();
  }

  /** The handler is reached by an exception, by a jump and by falling into it. */
  static void sharedHandler(CodeBuilder b) {
    Label handler = b.newLabel();
    Label start = b.newBoundLabel();
    b.iconst_1().iload(0).iconst_3().irem().idiv().istore(1).aconst_null().iload(1).ifeq(handler).iinc(0, 100);
    b.labelBinding(handler).instanceOf(ClassDesc.of("java.lang.ArithmeticException")).iload(0).iadd().ireturn();
    b.exceptionCatchAll(start, handler, handler);
  }

  /** The only way back is through a handler that covers itself. */
  static void loopByException(CodeBuilder b) {
    Label handler = b.aconst_null().newBoundLabel();
    b.pop().iinc(0, 1).iconst_1().iload(0).iconst_2().iand().idiv().pop();
    Label end = b.newBoundLabel();
    b.iload(0).ireturn().exceptionCatchAll(handler, end, handler);
  }
}
