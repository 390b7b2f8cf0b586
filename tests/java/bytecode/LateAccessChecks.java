// minivm only: this is what stock java prints with -Xint, and its compiled code lets the first error escape
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntUnaryOperator;

/** Two rules that the verifier leaves to the running code. */
public class LateAccessChecks {
  /** In the package of T, but not in its loader. */
  static class Secret extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Divides by its argument inside `try { try { } catch (Secret) { } catch (LinkageError) { } } catch (Error) { }`. */
  static void divide(CodeBuilder b) {
    Label start = b.newBoundLabel();
    b.iconst_1().iload(0).iconst_1().iand().idiv().ireturn();
    Label secret = b.newBoundLabel();
    b.pop().bipush(2).ireturn();
    Label sibling = b.newBoundLabel();
    b.pop().bipush(3).ireturn();
    Label outer = b.newBoundLabel();
    b.instanceOf(ClassDesc.of("java.lang.IllegalAccessError")).bipush(4).imul().ireturn();
    b.exceptionCatch(start, secret, secret, ClassDesc.of("LateAccessChecks$Secret"));
    b.exceptionCatch(start, secret, sibling, ClassDesc.of("java.lang.LinkageError"));
    b.exceptionCatch(start, outer, outer, ClassDesc.of("java.lang.Error"));
  }

  /** An interface whose `call(Object)` uses `invokespecial` on whatever it is given, and a proxy that implements it. */
  static IntUnaryOperator special() throws ReflectiveOperationException {
    Class<?> type = Generated.load(ClassFile.of().build(Generated.T, c -> c
        .withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT)
        .withMethodBody("own", Generated.type("()I"), ClassFile.ACC_PUBLIC, b -> b.bipush(7).ireturn())
        .withMethodBody("call", Generated.type("(Ljava/lang/Object;)I"), Generated.STATIC,
            b -> b.aload(0).invokespecial(Generated.T, "own", Generated.type("()I"), true).ireturn())));
    MethodHandle call = MethodHandles.publicLookup().findStatic(type, "call", MethodType.methodType(int.class, Object.class));
    Object proxy = java.lang.reflect.Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (p, m, a) -> 8);
    return i -> {
      try {
        return (int) call.invokeExact(i % 1000 == 1 ? "foreign" : proxy);
      } catch (Throwable e) {
        if (i == 1) System.out.println(e);
        return -1;
      }
    };
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Generated.report("a handler for an inaccessible class", Generated.function(Generated.OLD, LateAccessChecks::divide));
    Generated.report("invokespecial in an interface", special());
  }
}
