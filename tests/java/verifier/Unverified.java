import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;

/** For -Xverify:none: a class links although one of its methods would not pass. */
public final class Unverified {
  public static void main(String[] args) {
    System.out.println(Assembler.link(TypeRules.define(ClassFile.JAVA_25_VERSION, "m", "()V", b -> b.ldc("").athrow())));
    System.out.println(Assembler.link(TypeRules.define(ClassFile.JAVA_25_VERSION, "m", "()V", b -> b
        .trying(body -> body.nop(), catches -> catches.catching(ClassDesc.of("Missing"), handler -> handler.pop()))
        .return_())));
  }
}
