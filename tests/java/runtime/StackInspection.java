import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** StackWalker, caller-sensitive methods, and the traces of other threads. */
public class StackInspection {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() {
            return WALKER.getCallerClass();
        }

        static List<String> methods(StackWalker walker) {
            return walker.walk(frames -> frames.map(StackFrame::getMethodName).toList());
        }
    }

    static long countFrames(int depth, StackWalker walker) {
        return depth > 0 ? countFrames(depth - 1, walker) : walker.walk(Stream::count);
    }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(countFrames(2000, WALKER) + " "
                + countFrames(7, StackWalker.getInstance(Option.DROP_METHOD_INFO)));
        StackFrame top = WALKER.walk(Stream::findFirst).orElseThrow();
        System.out.println(top + " " + top.getMethodType() + " " + top.getDeclaringClass() + " "
                + top.isNativeMethod());

        var methods = Callee.class.getDeclaredMethod("methods", StackWalker.class);
        System.out.println(methods.invoke(null, WALKER));
        System.out.println(methods.invoke(null, StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES)));
        Runnable throughLambda = () ->
                System.out.println(Callee.methods(StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES))));
        throughLambda.run();

        var lookup = MethodHandles.lookup();
        System.out.println(Callee.class.getDeclaredMethod("caller").invoke(null));
        System.out.println(lookup.findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        System.out.println(MethodHandles.class.getMethod("lookup").invoke(null));

        Thread.startVirtualThread(() -> System.out.println(Callee.methods(WALKER).subList(0, 2))).join();

        CountDownLatch release = new CountDownLatch(1);
        Thread waiter = new Thread(() -> await(release));
        System.out.println(waiter.getStackTrace().length);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
        StackTraceElement[] trace = waiter.getStackTrace();
        System.out.println(trace[0] + " "
                + Stream.of(trace).skip(trace.length - 3).map(StackTraceElement::getMethodName).toList());
        var all = Thread.getAllStackTraces();
        System.out.println(all.get(waiter)[0].getMethodName() + " "
                + all.get(Thread.currentThread())[2].getMethodName());
        release.countDown();
        waiter.join();
        System.out.println(waiter.getStackTrace().length + " " + Thread.getAllStackTraces().containsKey(waiter));
    }
}
