import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** A class goes when nothing needs it, and not before. */
public class ClassUnloading {
    /** Generated twice over: as a named class of a loader of its own, and as a hidden class. */
    static byte[] plugin(int addend) {
        ClassDesc runnable = ClassDesc.of("java.lang.Runnable");
        return ClassFile.of().build(ClassDesc.of("Plugin"), type -> type
                .withFlags(ClassFile.ACC_PUBLIC)
                .withInterfaceSymbols(ClassDesc.of("java.util.function.IntUnaryOperator"))
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("applyAsInt", MethodTypeDesc.of(CD_int, CD_int), ClassFile.ACC_PUBLIC, code -> code
                        .ldc("x".repeat(addend)).invokevirtual(CD_String, "length", MethodTypeDesc.of(CD_int))
                        .iload(1).iadd().ireturn())
                .withMethodBody("call", MethodTypeDesc.of(CD_void, runnable), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                        code -> code.aload(0).invokeinterface(runnable, "run", MTD_void).return_()));
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static Class<?> named(int addend) {
        return new Loader().define(plugin(addend));
    }

    static Class<?> hidden(int addend) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(plugin(addend), true).lookupClass();
    }

    interface Unchecked<T> {
        T get() throws Throwable;
    }

    static <T> T get(Unchecked<T> action) {
        try {
            return action.get();
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static IntUnaryOperator instanceOf(Class<?> type) {
        return get(() -> (IntUnaryOperator) type.getConstructor().newInstance());
    }

    static MethodHandle callOf(Class<?> type) {
        return get(() -> MethodHandles.lookup().findStatic(type, "call", MethodType.methodType(void.class, Runnable.class)));
    }

    /** A compilation that is under way may hold the class for a moment. */
    static boolean goes(Reference<?> reference) throws InterruptedException {
        for (int i = 0; i < 500 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        return reference.refersTo(null);
    }

    static boolean stays(Reference<?> reference) {
        System.gc();
        System.gc();
        return !reference.refersTo(null);
    }

    static Object held;

    static Reference<?> hold(Unchecked<Class<?>> definition, Function<Class<?>, Object> holder) {
        Class<?> type = get(definition);
        held = holder.apply(type);
        return new WeakReference<>(type);
    }

    static void letGo() {
        if (held instanceof Throwable thrown) thrown.getStackTrace();
        if (held instanceof Runnable release) release.run();
        held = null;
    }

    static void heldBy(String what, Unchecked<Class<?>> definition, Function<Class<?>, Object> holder) throws Exception {
        Reference<?> type = hold(definition, holder);
        boolean stayed = stays(type);
        letGo();
        System.out.println(what + ": stays " + stayed + ", then goes " + goes(type));
    }

    static Throwable thrownThrough(Class<?> type) {
        Throwable[] made = new Throwable[1];
        Runnable maker = () -> made[0] = new Throwable();
        get(() -> callOf(type).invoke(maker));
        return made[0];
    }

    /** Leaves a thread waiting below a static method of the class, and gives what lets it go. */
    static Runnable frameIn(Class<?> type, Thread.Builder builder) {
        CountDownLatch arrived = new CountDownLatch(1), released = new CountDownLatch(1);
        Runnable waiter = () -> get(() -> {
            arrived.countDown();
            released.await();
            return null;
        });
        Class<?>[] handOver = {type};
        Thread thread = builder.start(() -> get(() -> take(handOver).invoke(waiter)));
        get(() -> {
            arrived.await();
            return null;
        });
        return () -> get(() -> {
            released.countDown();
            thread.join();
            return null;
        });
    }

    static MethodHandle take(Class<?>[] handOver) {
        Class<?> type = handOver[0];
        handOver[0] = null;
        return callOf(type);
    }

    static int applyOften(IntUnaryOperator operator) {
        int sum = 0;
        for (int i = 0; i < 100; i++) sum = operator.applyAsInt(sum);
        return sum;
    }

    static Reference<?> inlineIntoPermanentCode(int addend) {
        IntUnaryOperator operator = instanceOf(named(addend));
        for (int i = 0; i < 5_000; i++) {
            if (applyOften(operator) != 100 * addend) throw new AssertionError("ran another class's code");
        }
        return new WeakReference<>(operator.getClass().getClassLoader());
    }

    public static void main(String[] args) throws Exception {
        heldBy("an instance", () -> named(1), ClassUnloading::instanceOf);
        heldBy("its loader", () -> named(1), Class::getClassLoader);
        heldBy("an array", () -> named(1), type -> Array.newInstance(type, 0, 0));
        heldBy("a stack trace", () -> named(1), ClassUnloading::thrownThrough);
        heldBy("a frame", () -> named(1), type -> frameIn(type, Thread.ofPlatform()));
        heldBy("a parked frame", () -> named(1), type -> frameIn(type, Thread.ofVirtual()));
        heldBy("a hidden class's instance", () -> hidden(1), ClassUnloading::instanceOf);
        heldBy("a hidden class's array", () -> hidden(1), type -> Array.newInstance(type, 0));
        heldBy("a proxy", () -> named(1), type -> Proxy.newProxyInstance(type.getClassLoader(),
                new Class<?>[] {Comparable.class}, (proxy, method, arguments) -> null));
        for (int addend = 1; addend <= 4; addend++)
            System.out.println("inlined into a hot caller: goes " + goes(inlineIntoPermanentCode(addend)));
    }
}
