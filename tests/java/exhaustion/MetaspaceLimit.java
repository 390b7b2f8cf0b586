// flags: -XX:MaxMetaspaceSize=8m -XX:CompileThreshold=100000
import java.util.ArrayList;
import java.util.List;

/** Dead classes make room under the limit, and live ones reach it. */
public class MetaspaceLimit {
    public static void main(String[] args) {
        for (int i = 0; i < 10_000; i++) Plugins.define();
        System.out.println("dropped classes fit");
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (kept.size() < 100_000) kept.add(Plugins.define());
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e.getMessage());
        }
        System.out.println(Plugins.define().getName());
    }
}
