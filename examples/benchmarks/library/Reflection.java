import java.lang.reflect.*;

/** Calls and field reads through core reflection, as frameworks make them. */
public class Reflection {
    int value = 3;

    public int plus(int n) { return value + n; }

    public static void main(String[] args) throws Exception {
        Method plus = Reflection.class.getMethod("plus", int.class);
        Field value = Reflection.class.getDeclaredField("value");
        Constructor<Reflection> make = Reflection.class.getConstructor();
        Bench.measureBrief(() -> {
            long sum = 0;
            for (int i = 0; i < 300_000; i++) {
                Reflection target = make.newInstance();
                sum += (Integer) plus.invoke(target, i & 63) + value.getInt(target);
            }
            return sum;
        });
    }
}
