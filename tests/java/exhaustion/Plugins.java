import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Defines one class again and again, each time in a loader of its own. */
public final class Plugins extends ClassLoader {
    public static class Plugin implements LongUnaryOperator {
        static long text(long x) { return new StringBuilder().append(x).reverse().toString().hashCode(); }

        static long boxed(long x) { return List.of(x, x + 1).hashCode(); }

        @Override public long applyAsLong(long turns) {
            long sum = 0;
            for (long i = 0; i < turns; i++) sum += text(i) + boxed(i);
            return sum;
        }
    }

    static final byte[] BYTES;

    static {
        try (InputStream in = Plugins.class.getResourceAsStream("Plugins$Plugin.class")) {
            BYTES = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Class<?> define() { return new Plugins().defineClass(null, BYTES, 0, BYTES.length); }

    static long run(Class<?> plugin, long turns) throws ReflectiveOperationException {
        return ((LongUnaryOperator) plugin.getConstructor().newInstance()).applyAsLong(turns);
    }
}
