// minivm only: stock java needs a larger cache, and prints a warning
// flags: -XX:ReservedCodeCacheSize=1m -XX:BaselineThreshold=1 -XX:CompileThreshold=50000 -Xlog:disable
import java.util.ArrayList;
import java.util.List;

/** When there is no room for more code, the interpreter carries on. */
public class FullCodeCache {
    public static void main(String[] args) throws ReflectiveOperationException {
        List<Class<?>> kept = new ArrayList<>();
        long sum = 0;
        for (int i = 0; i < 1500; i++) {
            kept.add(Plugins.define());
            sum += Plugins.run(kept.getLast(), 3);
        }
        System.out.println(sum + Plugins.run(kept.getLast(), 300_000));
    }
}
