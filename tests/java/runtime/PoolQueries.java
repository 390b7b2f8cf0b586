// flags: --add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** The library's view of a constant pool, through which frameworks find the types of a lambda. */
public class PoolQueries {
    static class Sample {
        static int count;

        static Runnable use(CharSequence text) {
            count = text.length() + "a constant".length();
            return Sample::new;
        }
    }

    static Object ask(Object pool, String question, int index) throws Throwable {
        try {
            return pool.getClass().getMethod(question, int.class).invoke(pool, index);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    public static void main(String[] args) throws Throwable {
        Sample.use("");
        Method poolOf = Class.class.getDeclaredMethod("getConstantPool");
        poolOf.setAccessible(true);
        Object pool = poolOf.invoke(Sample.class);
        for (int i = 1; i < 32; i++) {
            int index = i;
            String tag = ask(pool, "getTagAt", index).toString();
            String questions = switch (tag) {
                case "CLASS" -> "getClassAt getClassAtIfLoaded";
                case "STRING" -> "getStringAt getClassAt";
                case "NAMEANDTYPE" -> "getNameAndTypeRefInfoAt";
                case "FIELDREF" -> "getFieldAt getFieldAtIfLoaded getMethodAt getMemberRefInfoAt getClassRefIndexAt";
                case "METHODREF", "INTERFACEMETHODREF" -> "getMethodAt getMethodAtIfLoaded getMemberRefInfoAt";
                case "INVOKEDYNAMIC" -> "getNameAndTypeRefIndexAt";
                default -> "getUTF8At";
            };
            for (String question : questions.split(" "))
                Show.value(index + " " + tag + " " + question, () -> ask(pool, question, index));
        }
        Show.value("out of bounds", () -> ask(pool, "getTagAt", 9999));
    }
}
