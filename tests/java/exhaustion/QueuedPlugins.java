// minivm only: stock java may hold a class for longer
// flags: -XX:-CompileEagerly -XX:CompileThreshold=100
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** A class is garbage even while its methods wait for the compiler. */
public class QueuedPlugins {
    static WeakReference<Class<?>> runHot() throws ReflectiveOperationException {
        Class<?> plugin = Plugins.define();
        Plugins.run(plugin, 3000);
        return new WeakReference<>(plugin);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        List<WeakReference<Class<?>>> plugins = new ArrayList<>();
        for (int i = 0; i < 100; i++) plugins.add(runHot());
        System.gc();
        long alive = plugins.stream().filter(plugin -> !plugin.refersTo(null)).count();
        System.out.println("all but those that were being compiled have gone: " + (alive < 50));
    }
}
