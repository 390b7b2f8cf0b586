// minivm only: on stock java a @weak field is strong
// flags: --sun-misc-unsafe-memory-access=allow
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.function.BiConsumer;
import minivm.weak;
import sun.misc.Unsafe;

/** Race 15: a field is weak even if its first write comes through Unsafe, which knows only an offset. */
@SuppressWarnings({"removal", "deprecation"})
public class UnsafeWeakFields {
    @weak static Object shared;
    @weak Object field;

    static Unsafe unsafe;

    static void check(String label, Object base, long offset, BiConsumer<Object, Object> write) {
        Object value = new int[1];
        write.accept(base, value);
        System.gc();
        boolean kept = unsafe.getObject(base, offset) == value;
        Reference.reachabilityFence(value);
        value = null;
        System.gc();
        System.out.println(label + ": kept " + kept + ", then cleared " + (unsafe.getObjectVolatile(base, offset) == null));
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        long at = unsafe.objectFieldOffset(UnsafeWeakFields.class.getDeclaredField("field"));

        check("put", new UnsafeWeakFields(), at, (h, v) -> unsafe.putObject(h, at, v));
        check("volatile", new UnsafeWeakFields(), at, (h, v) -> unsafe.putObjectVolatile(h, at, v));
        check("ordered", new UnsafeWeakFields(), at, (h, v) -> unsafe.putOrderedObject(h, at, v));
        check("compareAndSwap", new UnsafeWeakFields(), at, (h, v) -> unsafe.compareAndSwapObject(h, at, null, v));
        check("getAndSet", new UnsafeWeakFields(), at, (h, v) -> unsafe.getAndSetObject(h, at, v));
        check("no constructor", unsafe.allocateInstance(UnsafeWeakFields.class), at, (h, v) -> unsafe.putObject(h, at, v));

        Field field = UnsafeWeakFields.class.getDeclaredField("shared");
        long staticAt = unsafe.staticFieldOffset(field);
        check("static", unsafe.staticFieldBase(field), staticAt, (h, v) -> unsafe.putObject(h, staticAt, v));
    }
}
