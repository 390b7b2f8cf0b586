// flags: --enable-native-access=ALL-UNNAMED
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** JNI, with native_calls.cpp on the other side. */
public class NativeCalls {
    static class Base {
        int hidden = 7;

        String name() {
            return "base";
        }
    }

    static class Derived extends Base {
        static int hidden;
        static double scale = 1.5;
        byte small = -1;
        volatile String label;

        Derived(String label) {
            this.label = label;
        }

        @Override
        String name() {
            return "derived";
        }
    }

    static String join(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
        return List.of(z, b, (int) c, s, i, j, f, d, o).toString();
    }

    static void fail() {
        throw new IllegalStateException("from Java");
    }

    static String describeThread() {
        return Thread.currentThread().getName() + " " + Thread.currentThread().isDaemon();
    }

    static native String[] passOn(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o);

    static native byte negate(byte value);

    static native float negate(float value);

    static native int r\u00e9gime_1();

    static native int registered();

    static native void missing(int[] values, String name);

    synchronized native boolean holdsOwnLock();

    static native Derived build();

    static native String[] dispatch(Base receiver);

    static native Throwable catchFailure();

    static native void provoke(int which);

    static native String[] recode(String text);

    static native void edit(int[] values);

    static native int countWithLocals(int count);

    static native void remember(Object strong, Object weak);

    static native Object[] recall();

    static native ByteBuffer wrap();

    static native Method reflect(Method method);

    static native String onNativeThread();

    static native int emptyTableEntries();

    static native boolean reusesDeletedLocals();

    static native String abandonLock(Object lock);

    static native String[] edgeCases();
    static native String[] invocationApi();

    static native void recurse();

    static native int readHidden(Derived object);

    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {action.call()}));
        } catch (Exception | LinkageError | StackOverflowError thrown) {
            System.out.println(label + ": " + thrown);
        }
    }

    @SuppressWarnings("restricted")
    public static void main(String[] args) {
        System.loadLibrary("native_calls");
        show("arguments", () -> passOn(true, (byte) -1, '\uffff', (short) -2, -3, 1L << 40, 0.5f, -0.25, "last"));
        show("overloads", () -> List.of(negate((byte) 5), negate(2.5f)));
        show("names", () -> List.of(r\u00e9gime_1(), registered()));
        show("missing", () -> {
            missing(null, null);
            return "found";
        });
        show("synchronized", () -> new NativeCalls().holdsOwnLock());
        Derived built = build();
        show("fields", () -> List.of(built.label, built.small, Derived.scale));
        show("dispatch", () -> dispatch(built));
        show("caught", NativeCalls::catchFailure);
        for (int i = 0; i < 8; i++) {
            int which = i;
            show("thrown " + which, () -> {
                provoke(which);
                return "nothing";
            });
        }
        String text = "a\0\u00e9\ud83d\ude00";
        show("strings", () -> Arrays.equals(recode(text), new String[] {text, text, "\0\u00e9", "\0\u00e9", "5 11"}));
        int[] values = {1, 2, 3, 4};
        edit(values);
        show("arrays", () -> values);
        show("locals", () -> countWithLocals(10_000));
        remember(new StringBuilder("kept"), new Object());
        System.gc();
        show("globals", NativeCalls::recall);
        show("buffer", () -> List.of(wrap().capacity(), wrap().get(1)));
        show("reflected", () -> reflect(Object.class.getMethod("hashCode")));
        show("attached", NativeCalls::onNativeThread);
        show("empty entries", NativeCalls::emptyTableEntries);
        // HotSpot lets many more pile up first.
        show("reuses locals", () -> reusesDeletedLocals() || !System.getProperty("java.vm.name").equals("minivm"));
        show("hidden field", () -> readHidden(built));
        show("recursion", () -> {
            recurse();
            return "returned";
        });
        Object lock = new Object();
        show("abandoned", () -> abandonLock(lock).replaceAll("\\d+", "N"));
        synchronized (lock) {
            show("edge cases", NativeCalls::edgeCases);
        }
        show("a second VM", NativeCalls::invocationApi);
        double[] smallest = {Double.MIN_NORMAL};
        show("denormals", () -> smallest[0] / 4 > 0);
    }
}
