package common;

/** What the stress programs share. */
public final class Stress {
    private Stress() {}

    public static void collectInBackground(int pauseMillis) {
        start(() -> {
            while (true) {
                Thread.sleep(pauseMillis);
                System.gc();
            }
        });
    }

    public interface Worker {
        void run(int id) throws Throwable;
    }

    public static void parallel(int count, Worker worker) throws InterruptedException {
        Thread[] threads = new Thread[count];
        boolean[] finished = new boolean[count];
        for (int i = 0; i < count; i++) {
            int id = i;
            threads[i] = start(() -> {
                worker.run(id);
                finished[id] = true;
            });
        }
        for (Thread thread : threads) thread.join();
        // On a full heap even reporting a failure can fail.
        for (boolean done : finished) check(done, "a worker died");
    }

    public interface Task {
        void run() throws Throwable;
    }

    /** Starts a daemon thread whose failure ends the process with exit code 1. */
    public static Thread start(Task task) {
        return Thread.ofPlatform().daemon().start(() -> {
            try {
                task.run();
            } catch (Throwable failure) {
                try {
                    failure.printStackTrace();
                } finally {
                    Runtime.getRuntime().halt(1);
                }
            }
        });
    }

    public static volatile Object sink;

    /** Allocates about this much short-lived garbage. */
    public static void churn(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) sink = new byte[1000];
    }

    public static long mix(long x) {
        x = (x + 1) * 0x9E3779B97F4A7C15L;
        x = (x ^ (x >>> 29)) * 0xBF58476D1CE4E5B9L;
        return x ^ (x >>> 32);
    }

    /** Multiplies an amount of work by the optional scale argument. */
    public static int scaled(String[] args, int amount) {
        return args.length == 0 ? amount : (int) Math.max(1, amount * Double.parseDouble(args[0]));
    }

    public static void check(boolean condition, String problem) {
        if (!condition) throw new AssertionError(problem);
    }
}
