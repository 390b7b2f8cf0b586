import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;

/** What Class says about arrays, primitives, nests, local classes and annotations. */
public class ClassQueries {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.RECORD_COMPONENT})
    @interface Tag {
        long count() default 1L << 40;

        double share() default -0.5;

        float weight() default 2f;

        char letter() default 'x';
    }

    sealed interface Shape permits Circle {}

    record Circle(@Tag(letter = 'r') List<String> names) implements @Tag Shape {
        Circle {}
    }

    private static final Object ANONYMOUS = new Object() {};

    static List<String> sorted(Object[] items) {
        return Stream.of(items).map(String::valueOf).sorted().toList();
    }

    public static void main(String[] args) {
        class Local {}
        for (Class<?> type : List.of(void.class, int[][].class, Circle[].class, Shape.class, Circle.class, Local.class,
                ANONYMOUS.getClass())) {
            Show.value(type.getName(), () -> new Object[] {
                type.getModifiers(), type.accessFlags(), type.getSuperclass(), type.getInterfaces(),
                type.getSimpleName(),
                type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(), type.getNestHost(),
                type.getPermittedSubclasses(), type.getDeclaredFields().length, type.getAnnotations(),
                type.getModule().getName(),
            });
        }
        Show.value("members", () -> sorted(ClassQueries.class.getDeclaredClasses()));
        Show.value("nest", () -> sorted(Circle.class.getNestMembers()));
        Show.value("hidden fields",
                () -> Stream.of(Class.class.getDeclaredFields()).filter(f -> f.getName().startsWith("vm")).count());

        var component = Circle.class.getRecordComponents()[0];
        Tag tag = component.getAnnotation(Tag.class);
        Show.value("component", () -> List.of(component.getGenericType(), component.getAccessor()));
        Show.value("constants", () -> List.of(tag.count(), tag.share(), tag.weight(), tag.letter()));
        Show.value("on a component's type", () -> component.getAnnotatedType().getAnnotations().length);
        Show.value("on a field's type",
                () -> Circle.class.getDeclaredField("names").getAnnotatedType().getAnnotations().length);
        Show.value("on a result", () -> component.getAccessor().getAnnotatedReturnType().getAnnotations().length);
        Show.value("on a supertype", () -> Circle.class.getAnnotatedInterfaces()[0].getAnnotations().length);
        Show.value("parameters", () -> Circle.class.getDeclaredConstructors()[0].getParameters());

        for (String name : List.of("[[I", "[Ljava.lang.String;", "java/lang/String", "int", "", "[", "[V",
                "[Lno.Such;", "no.Such")) {
            Show.value("forName " + name, () -> Class.forName(name));
        }
        Show.value("boot loader", () -> Class.forName("no.Such", false, null));
        Show.value("assignable from null", () -> Object.class.isAssignableFrom(null));
        Show.value("boot package",
                () -> Stream.of(Package.getPackages()).anyMatch(p -> p.getName().equals("java.util")));
    }
}
