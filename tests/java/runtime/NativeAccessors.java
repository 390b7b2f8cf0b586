// flags: -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/** Method.invoke and Constructor.newInstance as the VM does them, which the library needs while it boots. */
public class NativeAccessors {
    interface Named {
        default String name() {
            return "default";
        }
    }

    static class Base implements Named {
        Base(long id) {
            if (id < 0) throw new IllegalStateException("negative");
        }

        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {
            return "" + z + b + c + s + i + j + f + d + text;
        }

        private byte secret() {
            return -1;
        }
    }

    static class Derived extends Base {
        Derived() {
            super(0);
        }

        @Override
        public String name() {
            return "derived";
        }
    }

    public static void main(String[] args) throws Exception {
        Method all = Base.class.getDeclaredMethod("all", boolean.class, byte.class, char.class, short.class, int.class,
                long.class, float.class, double.class, String.class);
        byte one = 1;
        Show.value("widened", () -> all.invoke(null, true, one, 'c', one, 'A', -2, 3L, 0.5f, "!"));
        Show.value("too few", () -> all.invoke(null, true));
        Show.value("narrowed", () -> all.invoke(null, true, 1, 'c', one, 1, 1, 1, 1, ""));
        Show.value("null primitive", () -> all.invoke(null, null, one, 'c', one, 1, 1, 1, 1, ""));
        Show.value("wrong class", () -> all.invoke(null, true, one, 'c', one, 1, 1, 1, 1, 1));

        Method name = Named.class.getMethod("name");
        Show.value("inherited", () -> name.invoke(new Base(0)));
        Show.value("overridden", () -> name.invoke(new Derived()));
        Show.value("wrong receiver", () -> name.invoke("text"));
        Show.value("private", () -> Base.class.getDeclaredMethod("secret").invoke(new Derived()));
        Show.value("void", () -> Thread.class.getMethod("onSpinWait").invoke(null));
        Show.value("caller", () -> MethodHandles.class.getMethod("lookup").invoke(null));

        Show.value("construct", () -> Base.class.getDeclaredConstructor(long.class).newInstance(1).getClass());
        Show.value("throws", () -> Base.class.getDeclaredConstructor(long.class).newInstance(-1));
    }
}
