import java.lang.reflect.Field;
import java.util.List;

/** Does what its first argument says, for the launcher's tests. */
public class Launched {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "echo" -> System.out.println(List.of(args));
            case "property" -> System.out.println("<" + System.getProperty(args[1]) + ">");
            case "assertions" -> System.out.println(Launched.class.desiredAssertionStatus() + " "
                    + List.class.desiredAssertionStatus());
            case "loader" -> System.out.println(Launched.class.getClassLoader() + " "
                    + (Launched.class.getResource("/Launched.class") != null));
            case "open" -> {
                Field value = String.class.getDeclaredField("value");
                System.out.println(value.trySetAccessible());
            }
            default -> end(args[0]);
        }
    }

    static void end(String how) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread main = Thread.currentThread();
        switch (how) {
            case "exit" -> System.exit(7);
            case "halt" -> Runtime.getRuntime().halt(8);
            case "throw" -> throw new IllegalStateException("thrown");
            case "outlive" -> new Thread(() -> {
                join(main);
                System.out.println("outlived");
            }).start();
            case "daemon" -> Thread.ofPlatform().daemon().start(() -> join(Thread.currentThread()));
            case "terminate" -> {
                ProcessHandle self = ProcessHandle.current();
                new ProcessBuilder("sh", "-c", "kill -TERM " + self.pid()).start();
                main.join();
            }
            default -> throw new IllegalArgumentException(how);
        }
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static class Instance {
        final String state = String.valueOf("constructed");

        void main() {
            System.out.println(state);
        }
    }

    interface WithDefault {
        default void main(String[] args) {
            System.out.println(getClass().getSimpleName() + " " + args.length);
        }
    }

    static class Inherits implements WithDefault {}

    static class NoMain {}

    static class BadInitializer {
        static final int VALUE = Integer.parseInt("x");

        static void main() {}
    }
}
