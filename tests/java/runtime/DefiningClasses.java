// flags: -ea:Payload -da:other...
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.nio.ByteBuffer;
import java.util.List;

/** Each way in which bytes become a class. */
public class DefiningClasses {
    static class Loader extends ClassLoader {
        Loader() {
            super("custom", null);
        }

        Class<?> define(String name, byte[] bytes, int offset, int length) {
            return defineClass(name, bytes, offset, length);
        }

        Class<?> define(ByteBuffer buffer) {
            return defineClass(null, buffer, null);
        }

        Class<?> loaded(String name) {
            return findLoadedClass(name);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = DefiningClasses.class.getResourceAsStream("Payload.class")) {
            bytes = in.readAllBytes();
        }
        Loader loader = new Loader();
        Show.value("before", () -> loader.loaded("Payload"));
        Show.value("outside the array", () -> loader.define("Payload", bytes, 1, bytes.length).getName());
        Show.value("wrong name", () -> loader.define("other.Name", bytes, 0, bytes.length));
        Show.value("from an array", () -> loader.define("Payload", bytes, 0, bytes.length).getClassLoader().getName());
        Show.value("after", () -> loader.loaded("Payload"));

        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length + 3).position(3).put(bytes).position(3);
        Show.value("from a direct buffer", () -> new Loader().define(direct));

        Show.value("assertions by name",
                () -> List.of(loader.loaded("Payload").desiredAssertionStatus(),
                        Loader.class.desiredAssertionStatus()));
        loader.setDefaultAssertionStatus(false);
        Show.value("assertions once the loader has its own", () -> loader.loaded("Payload").desiredAssertionStatus());

        var hidden = MethodHandles.lookup().defineHiddenClassWithClassData(bytes, "data", true, ClassOption.NESTMATE);
        Class<?> type = hidden.lookupClass();
        Show.value("hidden",
                () -> List.of(type.isHidden(), type.getName().matches("Payload/0x\\p{XDigit}+"), type.getNestHost()));
        Show.value("class data", () -> MethodHandles.classData(hidden, "_", String.class));
        Show.value("own nest",
                () -> MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass().getNestHost().isHidden());
        Show.value("beside a lookup", () -> MethodHandles.lookup().defineClass(bytes) == Class.forName("Payload"));
    }
}
