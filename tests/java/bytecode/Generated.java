import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/** Builds and loads classes that javac would never write. Each is called T, and has a loader of its own. */
final class Generated extends ClassLoader {
  static final ClassDesc T = ClassDesc.of("T");
  /** The last version with no stack maps, in which subroutines are allowed. */
  static final int OLD = ClassFile.JAVA_5_VERSION;
  static final int NEW = ClassFile.JAVA_25_VERSION;
  static final int STATIC = ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC;
  /** Enough calls for a method to be compiled. */
  static final int HOT = 20_000;

  static MethodTypeDesc type(String descriptor) {
    return MethodTypeDesc.ofDescriptor(descriptor);
  }

  static byte[] bytes(int version, Consumer<ClassBuilder> members) {
    return ClassFile.of().build(T, c -> members.accept(c.withVersion(version, 0).withFlags(ClassFile.ACC_PUBLIC)));
  }

  static Class<?> load(byte[] bytes) {
    return new Generated().defineClass("T", bytes, 0, bytes.length);
  }

  /** A class whose `static int f(int)` has this body. */
  static IntUnaryOperator function(int version, Consumer<CodeBuilder> body) {
    return function(version, c -> {}, body);
  }

  static IntUnaryOperator function(int version, Consumer<ClassBuilder> members, Consumer<CodeBuilder> body) {
    Class<?> loaded = load(bytes(version, c -> {
      c.withInterfaceSymbols(ClassDesc.of(IntUnaryOperator.class.getName()));
      c.withMethodBody("<init>", type("()V"), ClassFile.ACC_PUBLIC,
          b -> b.aload(0).invokespecial(ClassDesc.of("java.lang.Object"), "<init>", type("()V")).return_());
      c.withMethodBody("applyAsInt", type("(I)I"), ClassFile.ACC_PUBLIC,
          b -> b.iload(1).invokestatic(T, "f", type("(I)I")).ireturn());
      c.withMethodBody("f", type("(I)I"), STATIC, body);
      members.accept(c);
    }));
    try {
      return (IntUnaryOperator) loaded.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  /** Prints the first few results, and a hash of enough of them to reach compiled code. */
  static void report(String name, IntUnaryOperator function) {
    StringBuilder line = new StringBuilder(name).append(':');
    int hash = 0;
    for (int i = 0; i < HOT; i++) {
      int result = function.applyAsInt(i);
      if (i < 4) line.append(' ').append(result);
      hash = hash * 31 + result;
    }
    System.out.println(line.append(" ... ").append(hash));
  }
}
