import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.DiscontinuedInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.function.Consumer;

/** Writes classes with exactly the code and the stack maps that it is given. */
final class Assembler {
  static final int STATIC = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;

  private Assembler() {}

  static MethodTypeDesc type(String descriptor) {
    return MethodTypeDesc.ofDescriptor(descriptor);
  }

  static byte[] assemble(String name, int version, Consumer<ClassBuilder> members) {
    return ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
        .build(ClassDesc.of(name), c -> members.accept(c.withVersion(version, 0).withFlags(ClassFile.ACC_PUBLIC)));
  }

  static CodeBuilder jsr(CodeBuilder b, Label target) {
    return b.with(DiscontinuedInstruction.JsrInstruction.of(target));
  }

  static CodeBuilder ret(CodeBuilder b, int slot) {
    return b.with(DiscontinuedInstruction.RetInstruction.of(slot));
  }

  /** Links the class without initialising it. Gives "ok", or the kind of error. */
  static String link(Class<?> loaded) {
    try {
      loaded.getDeclaredFields();
      return "ok";
    } catch (LinkageError e) {
      return e.getClass().getSimpleName();
    }
  }
}
