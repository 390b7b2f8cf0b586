import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;

/** The compiler sees through constant handles, but must not take for a constant what can still change. */
public class Handles {
    static final int WARM = 20_000;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle THROUGH_SITE = SITE.dynamicInvoker();
    static final Handles SHARED = new Handles(1);
    static final MethodHandle LENGTH;
    static final VarHandle COUNT, LATEST;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            LENGTH = lookup.findVirtual(CharSequence.class, "length", MethodType.methodType(int.class));
            COUNT = lookup.findVarHandle(Handles.class, "count", long.class);
            LATEST = lookup.findVarHandle(Handles.class, "latest", Object.class);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    final int fixed;
    long count;
    Object latest;

    Handles(int fixed) { this.fixed = fixed; }

    static int changeable() throws Throwable { return (int) THROUGH_SITE.invokeExact() * 100 + SHARED.fixed; }

    static int length(CharSequence text) throws Throwable { return (int) LENGTH.invokeExact(text); }

    /** The library gives each handle a form of its own part of the way through. */
    static int eitherOf(MethodHandle[] handles, int i) throws Throwable { return (int) handles[i & 1].invokeExact(); }

    static void update() {
        COUNT.getAndAdd(SHARED, 1L);
        long seen;
        do {
            seen = (long) COUNT.getAcquire(SHARED);
        } while (!COUNT.compareAndSet(SHARED, seen, seen + 2));
        Object mine = new Object();
        LATEST.compareAndSet(SHARED, LATEST.getAndSet(SHARED, mine), "never");
    }

    static long throughBuffer(ByteBuffer buffer, int i) {
        buffer.putLong(1, i * -3L).putChar(9, (char) -i).putFloat(11, i);
        return buffer.getLong(1) + buffer.getShort(9) + buffer.getChar(9) + buffer.get(10) + (long) buffer.getFloat(11);
    }

    public static void main(String[] args) throws Throwable {
        int sum = 0;
        for (int i = 0; i < WARM; i++) sum += changeable() + length("abc");
        SITE.setTarget(MethodHandles.constant(int.class, 2));
        Field fixed = Handles.class.getDeclaredField("fixed");
        fixed.setAccessible(true);
        fixed.setInt(SHARED, 5);
        System.out.println(sum + " " + changeable() + " " + length(new StringBuilder("abcde")));
        try {
            length(null);
        } catch (NullPointerException expected) {
            System.out.println("null receiver");
        }

        int chosen = 0;
        for (int round = 0; round < 20; round++) {
            MethodHandle[] handles = {MethodHandles.constant(int.class, round), LENGTH.bindTo("four")};
            for (int i = 0; i < 1000; i++) chosen += eitherOf(handles, i);
        }
        System.out.println(chosen);

        Runnable updates = () -> {
            for (int i = 0; i < 5 * WARM; i++) update();
        };
        Thread other = Thread.ofPlatform().start(updates);
        updates.run();
        other.join();
        System.out.println(SHARED.count + " " + SHARED.latest.getClass());

        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocate(16), ByteBuffer.allocateDirect(16)}) {
            long total = 0;
            for (int i = 0; i < WARM; i++) total += throughBuffer(buffer, i);
            System.out.println(total);
        }
    }
}
