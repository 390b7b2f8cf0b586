import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** What only discarded code refers to is garbage, even if the method is never called again. */
public class DiscardedCode {
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle CALL = SITE.dynamicInvoker();

    static int first(int[] values) { return values[0]; }

    static int call() throws Throwable { return (int) CALL.invokeExact(); }

    static WeakReference<int[]> bind(int value) throws ReflectiveOperationException {
        int[] values = {value};
        MethodType type = MethodType.methodType(int.class, int[].class);
        SITE.setTarget(MethodHandles.lookup().findStatic(DiscardedCode.class, "first", type).bindTo(values));
        return new WeakReference<>(values);
    }

    public static void main(String[] args) throws Throwable {
        List<WeakReference<int[]>> bound = new ArrayList<>();
        long sum = 0;
        for (int round = 1; round <= 3; round++) {
            bound.add(bind(round));
            for (int i = 0; i < 300_000; i++) sum += call();
            System.gc();
        }
        SITE.setTarget(MethodHandles.constant(int.class, 0));
        for (int i = 0; i < 100 && !bound.stream().allMatch(each -> each.refersTo(null)); i++) {
            Thread.sleep(10);
            System.gc();
        }
        System.out.println("sum: " + sum);
        System.out.println("old targets alive: " + bound.stream().filter(each -> !each.refersTo(null)).count());
    }
}
