// flags: -esa
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VolatileCallSite;
import java.lang.reflect.Field;
import java.util.List;

/** How lookups resolve, with the library's own assertions checking what the VM answers. */
public class MemberLookups {
    interface Greeter {
        default String greet() {
            return "default";
        }

        static String origin() {
            return "static";
        }

        private String secret() {
            return "private";
        }
    }

    static class Plain implements Greeter {
        static long counter = 5;
        final int fixed = Integer.parseInt("1");

        Plain(int unused) {}
    }

    static class Loud extends Plain {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

        Loud() {
            super(0);
        }

        @Override
        public String greet() {
            return "loud";
        }
    }

    record Point(int x) {}

    static boolean canSet(Field field) {
        try {
            return MethodHandles.lookup().unreflectSetter(field) != null;
        } catch (IllegalAccessException refused) {
            return false;
        }
    }

    public static void main(String[] args) throws NoSuchFieldException {
        var lookup = MethodHandles.lookup();
        var text = methodType(String.class);
        Show.value("default through a class", () -> lookup.findVirtual(Plain.class, "greet", text).invoke(new Loud()));
        Show.value("revealed", () -> lookup.revealDirect(lookup.findVirtual(Plain.class, "greet", text)));
        Show.value("through the interface",
                () -> lookup.findVirtual(Greeter.class, "greet", text).invoke(new Plain(0)));
        Show.value("Object's through it",
                () -> lookup.findVirtual(List.class, "getClass",
                        methodType(Class.class)).invoke(new java.util.ArrayList<>()));
        Show.value("private in it", () -> lookup.findVirtual(Greeter.class, "secret", text).invoke(new Loud()));
        Show.value("static in it", () -> lookup.findStatic(Greeter.class, "origin", text).invoke());
        Show.value("super", () -> Loud.LOOKUP.findSpecial(Plain.class, "greet", text, Loud.class).invoke(new Loud()));
        Show.value("array clone",
                () -> lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {4}));
        Show.value("null receiver", () -> lookup.findVirtual(Plain.class, "greet", text).invoke(null));
        Show.value("reflected invoker",
                () -> lookup.unreflect(MethodHandle.class.getMethod("invoke", Object[].class)).type());

        Show.value("missing", () -> lookup.findVirtual(Plain.class, "absent", text));
        Show.value("not static", () -> lookup.findStatic(Loud.class, "greet", text));
        Show.value("not virtual", () -> lookup.findVirtual(Greeter.class, "origin", text));
        Show.value("inherited constructor",
                () -> lookup.findConstructor(Loud.class, methodType(void.class, int.class)));
        Show.value("inaccessible", () -> lookup.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        Show.value("on a primitive", () -> lookup.findVirtual(int.class, "toString", text));

        Show.value("inherited static field",
                () -> lookup.findStaticVarHandle(Loud.class, "counter", long.class).getAndAdd(1L));
        Show.value("missing field", () -> lookup.findGetter(Plain.class, "counter", int.class));
        for (var field : List.of(Point.class.getDeclaredField("x"), Plain.class.getDeclaredField("fixed"))) {
            field.setAccessible(true);
            Show.value("setter of final " + field.getName(), () -> canSet(field));
        }

        var site = new VolatileCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle invoker = site.dynamicInvoker();
        site.setTarget(MethodHandles.constant(int.class, 2));
        Show.value("call site", () -> invoker.invoke());
    }
}
