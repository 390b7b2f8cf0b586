// flags: -Xmx64m
import static common.Stress.*;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;

/**
 * Makes an old object the only holder of a new one, through every kind of reference store,
 * then lets collections run and reads it back. A store path that skips its barrier loses the object.
 */
@SuppressWarnings("removal")
public class OldToYoung {
    static final int HOLDERS = 2000;

    enum Route {
        FIELD, VOLATILE_FIELD, ARRAY_STORE, FILL, ARRAYCOPY, ARRAYCOPY_CHECKED, ARRAYCOPY_OVERLAP, COPY_OF,
        CLONE_ARRAY, CLONE_OBJECT, VARHANDLE_CAS, VARHANDLE_EXCHANGE, VARHANDLE_SWAP, VARHANDLE_ELEMENT,
        UNSAFE_PUT, UNSAFE_CAS, REFLECT_FIELD, REFLECT_ARRAY, METHOD_HANDLE
    }

    record Value(long stamp, long[] seal) {
        Value(long stamp) {
            this(stamp, new long[] {mix(stamp)});
        }
    }

    static final class Holder implements Cloneable {
        Value plain;
        volatile Value shared;
        Value[] array = new Value[4];

        Holder copy() throws CloneNotSupportedException {
            return (Holder) clone();
        }
    }

    static final Field PLAIN;
    static final VarHandle SHARED, ELEMENT = MethodHandles.arrayElementVarHandle(Value[].class);
    static final MethodHandle SETTER;
    static final Unsafe UNSAFE;
    static final long OFFSET;
    static Value staticField;

    static {
        try {
            PLAIN = Holder.class.getDeclaredField("plain");
            SHARED = MethodHandles.lookup().findVarHandle(Holder.class, "shared", Value.class);
            SETTER = MethodHandles.lookup().unreflectSetter(PLAIN);
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            UNSAFE = (Unsafe) instance.get(null);
            OFFSET = UNSAFE.objectFieldOffset(PLAIN);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Route[] routes = Route.values();
        Holder[][] holders = new Holder[routes.length][HOLDERS];
        for (Holder[] row : holders) Arrays.setAll(row, i -> new Holder());
        for (int i = 0; i < 16; i++) {
            churn(8_000);
            System.gc();
        }
        collectInBackground(400);
        int rounds = scaled(args, 50);
        parallel(2, id -> {
            for (long round = 0; round < rounds; round++) {
                for (int r = id; r < routes.length; r += 2) {
                    for (int i = 0; i < HOLDERS; i++) store(routes[r], holders[r], i, new Value(round * HOLDERS + i));
                }
                if (id == 0) staticField = new Value(round);
                churn(40_000);
                if (id == 0) verify(staticField, round, "static field");
                for (int r = id; r < routes.length; r += 2) {
                    String name = routes[r].name();
                    for (int i = 0; i < HOLDERS; i++) verify(load(routes[r], holders[r][i]), round * HOLDERS + i, name);
                }
            }
        });
        for (Route route : routes) System.out.println(route + " ok");
    }

    static void store(Route route, Holder[] row, int index, Value value) throws Throwable {
        Holder h = row[index];
        switch (route) {
            case FIELD -> h.plain = value;
            case VOLATILE_FIELD -> h.shared = value;
            case ARRAY_STORE -> h.array[1] = value;
            case FILL -> Arrays.fill(h.array, value);
            case ARRAYCOPY -> System.arraycopy(new Value[] {null, value}, 0, h.array, 0, 2);
            case ARRAYCOPY_CHECKED -> {
                try {
                    System.arraycopy(new Object[] {value, "wrong type"}, 0, h.array, 1, 2);
                    check(false, "ArrayStoreException expected");
                } catch (ArrayStoreException expected) {
                    // The element before the bad one has been stored and needs its barrier.
                }
            }
            case ARRAYCOPY_OVERLAP -> {
                h.array[0] = value;
                System.arraycopy(h.array, 0, h.array, 1, 3);
                h.array[0] = null;
            }
            case COPY_OF -> h.array = Arrays.copyOf(new Value[] {null, value}, 4);
            case CLONE_ARRAY -> {
                h.array[1] = value;
                h.array = h.array.clone();
            }
            case CLONE_OBJECT -> {
                h.plain = value;
                row[index] = h.copy();
            }
            case VARHANDLE_CAS -> check(SHARED.compareAndSet(h, h.shared, value), "uncontended CAS failed");
            case VARHANDLE_EXCHANGE -> {
                Value old = h.shared;
                check((Value) SHARED.compareAndExchange(h, old, value) == old, "wrong witness");
            }
            case VARHANDLE_SWAP -> check(h.shared == (Value) SHARED.getAndSet(h, value), "wrong previous value");
            case VARHANDLE_ELEMENT -> ELEMENT.setRelease(h.array, 1, value);
            case UNSAFE_PUT -> UNSAFE.putObject(h, OFFSET, value);
            case UNSAFE_CAS -> check(UNSAFE.compareAndSwapObject(h, OFFSET, h.plain, value), "uncontended CAS failed");
            case REFLECT_FIELD -> PLAIN.set(h, value);
            case REFLECT_ARRAY -> Array.set(h.array, 1, value);
            case METHOD_HANDLE -> {
                SETTER.invokeExact(h, value);
            }
        }
    }

    static Value load(Route route, Holder h) {
        // A CAS whose expected value comes from another slot must succeed even if the object has just moved.
        if (route == Route.FILL) check(ELEMENT.compareAndSet(h.array, 3, h.array[0], h.array[0]), "CAS saw a stale slot");
        return h.plain != null ? h.plain : h.shared != null ? h.shared : h.array[1];
    }

    static void verify(Value value, long stamp, String route) {
        check(value != null && value.stamp == stamp && value.seal[0] == mix(stamp), route);
    }
}
