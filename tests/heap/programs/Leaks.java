import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.util.*;
import java.util.concurrent.*;

/**
 * Usage: Leaks KIND... Each leaks 1 MB, writes KIND-1.hprof, leaks 6 MB more and writes KIND-2.hprof.
 * With `endless KIND` it goes on until memory runs out.
 */
public class Leaks {
    static final int PER_MB = 1024;
    /** Larger than a leak in the first dump, and does not grow. */
    static final long[] TABLE = new long[3 << 17];
    static final ExecutorService[] WORKERS = new ExecutorService[4];
    static final Application APPLICATION = new Application();

    static class Session {
        final byte[] state = new byte[1024];
        Session next;
    }

    static class Cache {
        static final Map<Integer, Session> entries = new HashMap<>();
    }

    static class Application {
        final Bus bus = new Bus();
        Session queue;
    }

    static class Bus {
        final List<Runnable> listeners = new ArrayList<>();
    }

    static class Context {
        static final ThreadLocal<List<Session>> HISTORY = ThreadLocal.withInitial(ArrayList::new);
    }

    static class Registry {
        static final List<Object> plugins = new ArrayList<>();
        static Object latest;
    }

    public static class Plugin {
        public static final List<byte[]> DATA = new ArrayList<>();
    }

    static class PluginLoader extends ClassLoader {
        Object newPlugin() throws Exception {
            try (InputStream file = Leaks.class.getResourceAsStream("Leaks$Plugin.class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static Object fill(Object plugin) throws ReflectiveOperationException {
        Object data = plugin.getClass().getField("DATA").get(null);
        List.class.getMethod("add", Object.class).invoke(data, (Object) new byte[256 << 10]);
        return plugin;
    }

    static void leakOneMb(String kind) throws Exception {
        for (int quarter = 0; quarter < 4; quarter++) {
            switch (kind) {
                case "thread-local" -> WORKERS[quarter].submit(() -> addSessions(kind)).get();
                case "loaders" -> Registry.plugins.add(fill(new PluginLoader().newPlugin()));
                case "loader" -> Registry.latest = fill(Registry.latest != null ? Registry.latest : new PluginLoader().newPlugin());
                default -> addSessions(kind);
            }
        }
    }

    static void addSessions(String kind) {
        for (int i = 0; i < PER_MB / 4; i++) {
            Session session = new Session();
            switch (kind) {
                case "map" -> Cache.entries.put(Cache.entries.size(), session);
                case "listeners" -> APPLICATION.bus.listeners.add(() -> session.state[0]++);
                case "thread-local" -> Context.HISTORY.get().add(session);
                case "chain" -> {
                    session.next = APPLICATION.queue;
                    APPLICATION.queue = session;
                }
                case "soft" -> Registry.plugins.add(new SoftReference<>(session));
                case "twice" -> {
                    Cache.entries.put(Cache.entries.size(), session);
                    Registry.plugins.add(session);
                }
                default -> throw new IllegalArgumentException(kind);
            }
        }
    }

    static void letGo() throws Exception {
        Cache.entries.clear();
        APPLICATION.bus.listeners.clear();
        APPLICATION.queue = null;
        Registry.plugins.clear();
        Registry.latest = null;
        for (ExecutorService worker : WORKERS) worker.submit(Context.HISTORY::remove).get();
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(WORKERS, i -> Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory()));
        // A local variable is nearer to the roots than the field, and must not take the blame.
        Map<Integer, Session> inHand = Cache.entries;
        while (args[0].equals("endless")) leakOneMb(args[1]);
        for (String kind : args) {
            leakOneMb(kind);
            Dumps.write(kind + "-1.hprof", true);
            for (int mb = 0; mb < 6; mb++) leakOneMb(kind);
            Dumps.write(kind + "-2.hprof", true);
            letGo();
        }
        inHand.clear();
    }
}
