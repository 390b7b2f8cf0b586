// minivm only: on stock java a @weak field is strong
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import minivm.weak;

/** Every kind of @weak field, written and read through every path, keeps a live object and lets a dead one go. */
public class WeakFields {
    static class Holder implements Cloneable {
        @weak static Object shared;
        @weak Object plain;
        @weak volatile Object ordered;
        @weak Object[] array;

        @Override public Holder clone() throws CloneNotSupportedException { return (Holder) super.clone(); }
    }

    static class Child extends Holder { long padding; }
    static class Hiding extends Holder { Object plain; }
    record Pair(@weak Object first, Object second) {}

    static class Other {
        @interface weak {}
        @weak Object field;
    }

    interface Reader { Object read() throws Throwable; }
    interface Writer { Reader write(Object[] value) throws Throwable; }

    static void check(String label, Writer writer) throws Throwable {
        Object[] value = {"element"};
        Reader reader = writer.write(value);
        System.gc();
        boolean kept = reader.read() == value;
        Reference.reachabilityFence(value);
        value = null;
        System.gc();
        System.out.println(label + ": kept " + kept + ", then cleared " + (reader.read() == null));
    }

    public static void main(String[] args) throws Throwable {
        Field field = Holder.class.getDeclaredField("plain");
        VarHandle handle = MethodHandles.lookup().unreflectVarHandle(field);
        VarHandle staticHandle = MethodHandles.lookup().findStaticVarHandle(Holder.class, "shared", Object.class);

        check("plain", v -> { var h = new Holder(); h.plain = v; return () -> h.plain; });
        check("volatile", v -> { var h = new Holder(); h.ordered = v; return () -> h.ordered; });
        check("array", v -> { var h = new Holder(); h.array = v; return () -> h.array; });
        check("static", v -> { Holder.shared = v; return () -> Holder.shared; });
        check("inherited", v -> { var h = new Child(); h.plain = v; return () -> h.plain; });
        check("record", v -> new Pair(v, "strong")::first);
        check("clone", v -> { var h = new Holder(); h.plain = v; var copy = h.clone(); return () -> copy.plain; });
        check("after null", v -> { var h = new Holder(); h.plain = null; h.plain = v; return () -> h.plain; });
        check("reflection", v -> { var h = new Holder(); field.set(h, v); return () -> field.get(h); });
        check("method handle", v -> {
            var h = new Holder();
            MethodHandles.lookup().unreflectSetter(field).invoke(h, v);
            return MethodHandles.lookup().unreflectGetter(field).bindTo(h)::invoke;
        });
        check("compareAndSet", v -> { var h = new Holder(); handle.compareAndSet(h, null, v); return () -> handle.getVolatile(h); });
        check("getAndSet", v -> { var h = new Holder(); handle.getAndSet(h, v); return () -> handle.get(h); });
        check("static handle", v -> { staticHandle.setRelease(v); return () -> staticHandle.getAcquire(); });

        check("hiding field", v -> { var h = new Hiding(); h.plain = v; return () -> h.plain; });
        check("another annotation", v -> { var h = new Other(); h.field = v; return () -> h.field; });
    }
}
