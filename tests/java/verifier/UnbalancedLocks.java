import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;

/** Verified code may lock and unlock in any order, but each method must release just what it took (JVMS 2.11.10). */
public final class UnbalancedLocks {
  static final int HOT = 5000;

  static MethodHandle method(int flags, Consumer<CodeBuilder> body) throws ReflectiveOperationException {
    byte[] bytes = Assembler.assemble("T", ClassFile.JAVA_25_VERSION, c -> c.withMethodBody("m",
        Assembler.type("(Ljava/lang/Object;)V"), Assembler.STATIC | flags, body.andThen(CodeBuilder::return_)));
    return MethodHandles.lookup().findStatic(new Mutants.Definer(null).define("T", bytes), "m",
        MethodType.methodType(void.class, Object.class));
  }

  static boolean isRefused(MethodHandle method, Object lock) {
    try {
      method.invokeExact(lock);
      return false;
    } catch (IllegalMonitorStateException e) {
      return true;
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  static int refusals(MethodHandle method) {
    int count = 0;
    for (int i = 0; i < HOT; i++) if (isRefused(method, new Object())) count++;
    return count;
  }

  public static void main(String[] args) throws Exception {
    MethodHandle exit = method(0, b -> b.aload(0).monitorexit());
    System.out.println("exit without entry: " + refusals(exit));
    System.out.println("two exits: " + refusals(method(0, b -> b.aload(0).dup().dup().monitorenter().monitorexit().monitorexit())));
    System.out.println("exit from a synchronized method's own lock: "
        + refusals(method(ClassFile.ACC_SYNCHRONIZED, b -> b.ldc(TypeRules.T).monitorexit())));

    System.out.println("out of order: " + refusals(method(0,
        b -> b.aload(0).monitorenter().ldc(TypeRules.T).monitorenter().aload(0).monitorexit().ldc(TypeRules.T).monitorexit())));

    Object held = new Object();
    MethodHandle enter = method(0, b -> b.aload(0).monitorenter());
    System.out.println("entry without exit: " + isRefused(enter, held) + ", held " + Thread.holdsLock(held));
    MethodHandle fail = method(0, b -> b.aload(0).monitorenter().iconst_1().iconst_0().idiv().pop().aload(0).monitorexit());
    System.out.println("an exception on the way: " + refusals(fail));
    synchronized (held) {
      System.out.println("exit from the caller's lock: " + isRefused(exit, held));
      Thread thief = new Thread(() -> System.out.println("exit from another thread's lock: " + isRefused(exit, held)));
      thief.start();
      thief.join();
      System.out.println("still held: " + Thread.holdsLock(held));
    }
  }
}
