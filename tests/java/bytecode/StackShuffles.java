import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.constant.ConstantDescs;

/** Every form of dup, pop and swap in JVMS 6.5, and locals that need `wide`. */
public class StackShuffles {
  /** The opcode, then the stack before and after, with its top on the right. */
  static final String[] FORMS = {
    "POP IA I", "POP2 IAF I", "POP2 IJ I", "SWAP AI IA", "DUP A AA", "DUP_X1 IA AIA", "DUP_X2 IFA AIFA",
    "DUP_X2 JA AJA", "DUP2 IA IAIA", "DUP2 D DD", "DUP2_X1 FIA IAFIA", "DUP2_X1 AJ JAJ", "DUP2_X2 IFAI AIIFAI",
    "DUP2_X2 IAD DIAD", "DUP2_X2 JAI AIJAI", "DUP2_X2 DJ JDJ",
  };

  public static void main(String[] args) {
    for (String form : FORMS) {
      String[] parts = form.split(" ");
      Generated.report(form, Generated.function(Generated.NEW, b -> {
        for (char type : parts[1].toCharArray()) pushArgumentAs(b.iinc(0, 1), type);
        b.with(StackInstruction.of(Opcode.valueOf(parts[0])));
        // The shuffled values must survive a branch and an allocation.
        b.iload(0).ifThen(then -> then.bipush(64).newarray(TypeKind.LONG).pop());
        for (int i = parts[2].length() - 1; i >= 0; i--) mixIntoArgument(b, parts[2].charAt(i));
        b.iload(0).ireturn();
      }));
    }
    Generated.report("store under a load", Generated.function(Generated.NEW,
        b -> b.iload(0).iconst_5().istore(1).iload(1).iload(0).iload(1).istore(0).istore(1).iinc(0, 9)
            .isub().iload(0).imul().iload(1).iadd().ireturn()));
    Generated.report("wide", Generated.function(Generated.NEW,
        b -> b.iload(0).istore(300).iload(0).i2l().lstore(1000).iload(0).i2f().fstore(256).iload(0).i2d().dstore(258)
            .ldc("wide").astore(2000).iinc(300, -30_000).iinc(0, 200).iload(300).lload(1000).l2i().imul()
            .fload(256).f2i().iadd().dload(258).d2i().ixor().aload(2000)
            .invokevirtual(ConstantDescs.CD_String, "length", Generated.type("()I")).iadd().iload(0).iadd().ireturn()));
  }

  static void pushArgumentAs(CodeBuilder b, char type) {
    b.iload(0);
    switch (type) {
      case 'J' -> b.i2l();
      case 'F' -> b.i2f();
      case 'D' -> b.i2d();
      case 'A' -> b.invokestatic(ConstantDescs.CD_Integer, "valueOf", Generated.type("(I)Ljava/lang/Integer;"));
      default -> {}
    }
  }

  static void mixIntoArgument(CodeBuilder b, char type) {
    switch (type) {
      case 'J' -> b.l2i();
      case 'F' -> b.f2i();
      case 'D' -> b.d2i();
      case 'A' -> b.invokevirtual(ConstantDescs.CD_Integer, "intValue", Generated.type("()I"));
      default -> {}
    }
    b.iload(0).bipush(10).imul().iadd().istore(0);
  }
}
