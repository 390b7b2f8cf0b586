import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.List;

/** An int that is stored or returned as a narrower type loses its high bits, with no conversion in the bytecode. */
public class Narrowing {
  public static void main(String[] args) {
    for (TypeKind kind : List.of(TypeKind.BOOLEAN, TypeKind.BYTE, TypeKind.CHAR, TypeKind.SHORT)) {
      ClassDesc type = kind.upperBound();
      String name = type.displayName();
      Generated.report(name + " putstatic", Generated.function(Generated.NEW,
          c -> c.withField("x", type, Generated.STATIC),
          b -> spread(b).putstatic(Generated.T, "x", type).getstatic(Generated.T, "x", type).ireturn()));
      Generated.report(name + " putfield", Generated.function(Generated.NEW,
          c -> c.withField("x", type, ClassFile.ACC_PUBLIC),
          b -> spread(b.new_(Generated.T).dup().invokespecial(Generated.T, "<init>", Generated.type("()V")).dup())
              .putfield(Generated.T, "x", type).getfield(Generated.T, "x", type).ireturn()));
      Generated.report(name + " array", Generated.function(Generated.NEW,
          b -> spread(b.iconst_1().newarray(kind).iconst_0().dup2()).arrayStore(kind).arrayLoad(kind).ireturn()));

      var returning = Generated.type("(I)" + type.descriptorString());
      Generated.report(name + " return", Generated.function(Generated.NEW,
          c -> c.withMethodBody("g", returning, Generated.STATIC, b -> spread(b).ireturn())
              .withMethodBody("constant", returning, Generated.STATIC, b -> b.ldc(0x1_80FE).ireturn()),
          b -> b.iload(0).invokestatic(Generated.T, "g", returning)
              .iload(0).invokestatic(Generated.T, "constant", returning).iadd().ireturn()));
    }
  }

  /** Pushes an int with bits set all over. */
  static CodeBuilder spread(CodeBuilder b) {
    return b.iload(0).ldc(0x1234_56C7).imul();
  }
}
