// flags: --add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Corners of the library's natives that few programs visit. */
public class RareQueries {
    private static final class Nested {}

    static Class<?> hiddenCopyOfNested() throws Exception {
        try (var bytes = RareQueries.class.getResourceAsStream("RareQueries$Nested.class")) {
            return MethodHandles.lookup().defineHiddenClass(bytes.readAllBytes(), false).lookupClass();
        }
    }

    static long sinceLastCollection() throws Exception {
        Method age = Class.forName("sun.rmi.transport.GC").getDeclaredMethod("maxObjectInspectionAge");
        age.setAccessible(true);
        return (long) age.invoke(null);
    }

    /** Under a stress flag collections follow each other closely, so one look is not enough. */
    static boolean timePasses() throws Exception {
        System.gc();
        for (int i = 0; i < 10_000; i++) {
            Thread.sleep(1);
            if (sinceLastCollection() > 0) return true;
        }
        return false;
    }

    public static void main(String[] args) {
        ClassLoader talkative = new ClassLoader() {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                throw new ClassNotFoundException("asked for " + name);
            }
        };
        for (String name : new String[] {"a.b", "", "a..b", ".a", "a.", "a;b", "a[", "[La..b;", "[La;", "a/b"})
            Show.value("forName '" + name + "'", () -> Class.forName(name, false, talkative));
        Show.value("a hidden class's modifiers", () -> Modifier.toString(hiddenCopyOfNested().getModifiers()));
        Show.value("time passes after a collection", RareQueries::timePasses);
    }
}
