import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Clones, hashes, new arrays and reflection give the same in compiled code, also when a rare case comes late. */
public class ObjectIntrinsics {
    static class Base {
        byte small = -3;
        volatile long wide = 1L << 40;

        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static final class Leaf extends Base implements Cloneable {
        final String name = String.valueOf(this.small);
        double ratio = 0.5;
        boolean flag = true;

        Leaf twin() throws CloneNotSupportedException { return (Leaf) clone(); }

        @Override public String toString() { return small + " " + wide + " " + name + " " + ratio + " " + flag; }
    }

    static final class Other extends Base implements Cloneable {}

    static final CharSequence[] WORDS = new String[] {"a", null, "c"};

    static final class Stranger {
        static Class<?> lookUp() { return MethodHandles.lookup().lookupClass(); }

        static Object read(Field field, Object from) throws ReflectiveOperationException { return field.get(from); }
    }

    static final Method LOOKUP = method(MethodHandles.class, "lookup");

    static Method method(Class<?> holder, String name) {
        try {
            return holder.getMethod(name);
        } catch (NoSuchMethodException missing) {
            throw new AssertionError(missing);
        }
    }

    static String outcome(Callable<Object> job) {
        try {
            return String.valueOf(job.call());
        } catch (Exception thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    static void repeat(String name, Callable<Object> job) {
        String first = outcome(job);
        for (int round = 0; round < 4000; round++)
            if (!outcome(job).equals(first)) throw new AssertionError(name + " changed from " + first);
        System.out.println(name + ": " + first);
    }

    static boolean keepsHash(Object object) {
        int hash = System.identityHashCode(object);
        synchronized (object) {
            if (object.hashCode() != hash) return false;
        }
        return hash != 0 && hash == object.hashCode();
    }

    static int newLength(Class<?> component, int length) { return Array.getLength(Array.newInstance(component, length)); }

    static String relate(Class<?> a, Class<?> b) { return a.isAssignableFrom(b) + " " + a.isHidden(); }

    public static void main(String[] args) throws Exception {
        Leaf leaf = new Leaf();
        repeat("exact clone", leaf::twin);
        Base[] bases = {leaf, new Other()};
        repeat("any clone", () -> bases[0].copy() + " " + (bases[1].copy() != bases[1]));
        System.out.println(outcome(new Base()::copy));
        String[] words = {"a", null, "c"};
        repeat("array clone", () -> Arrays.toString(words.clone()) + words.clone().getClass().getName());
        repeat("constant array clone", () -> {
            WORDS[0] = WORDS[0].equals("a") ? "b" : "a";
            CharSequence[] copy = WORDS.clone();
            copy[2] = "changed";
            return (copy[0] == WORDS[0]) + " " + copy[1] + " " + WORDS[2] + " " + copy.getClass().getName()
                    + Arrays.toString(Thread.State.values());
        });
        repeat("grids", () -> Arrays.deepToString(new Object[] {new int[2][0][3], new String[2][1][], new boolean[1][2]}));

        repeat("hash", () -> keepsHash(new Object()) && keepsHash(leaf) && System.identityHashCode(null) == 0);

        repeat("new array", () -> newLength(String.class, 3) + newLength(long.class, 2));
        System.out.println(outcome(() -> newLength(Other.class, 1)) + " " + outcome(() -> newLength(int.class, -1)) + " "
                + outcome(() -> newLength(void.class, 1)) + " " + outcome(() -> newLength(null, 1)));

        Class<?> hidden = ((Runnable) () -> {}).getClass();
        repeat("classes", () -> relate(Base.class, Leaf.class) + relate(hidden, int.class) + relate(int.class, int.class)
                + Leaf.class.getSuperclass() + Runnable.class.getSuperclass() + int[].class.getSuperclass());
        System.out.println(outcome(() -> relate(Base.class, null)));

        repeat("caller", () -> Stranger.lookUp() + " " + ((MethodHandles.Lookup) LOOKUP.invoke(null)).lookupClass());
        Field small = Base.class.getDeclaredField("small");
        repeat("field", () -> Stranger.read(small, leaf));
        System.out.println(outcome(() -> Stranger.read(String.class.getDeclaredField("value"), "")));
    }
}
