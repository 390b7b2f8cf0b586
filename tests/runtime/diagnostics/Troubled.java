import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Gets into the trouble that its first argument names. */
public class Troubled {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "crash" -> crashWhenHot(Integer.parseInt(args[1]));
            case "deadlock" -> deadlock();
            case "threads" -> useUpThreads();
            case "allocate" -> allocate(Integer.parseInt(args[1]));
            default -> endWhileCollecting(args[0], Integer.parseInt(args[1]));
        }
    }

    static native int callBack(int how);

    static native int crash(int how);

    static int calledBack(int how) {
        return crash(how);
    }

    @SuppressWarnings("restricted")
    static void crashWhenHot(int how) {
        System.loadLibrary("crashes");
        for (int i = 1000; i >= 0; i--) callBack(i == 0 ? how : 0);
    }

    static void signalSelf(String signal) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + ProcessHandle.current().pid()).start().waitFor();
    }

    static void lockBoth(Object outer, Object inner, CountDownLatch bothIn) {
        synchronized (outer) {
            bothIn.countDown();
            while (bothIn.getCount() > 0) Thread.yield();
            synchronized (inner) {
                sink = inner;
            }
        }
    }

    /** The dump comes first, since one thread handles both signals in the order of their numbers. */
    static void deadlock() throws Exception {
        Object list = new ArrayList<>();
        Object builder = new StringBuilder();
        for (int i = 0; i < 1000; i++) lockBoth(list, builder, new CountDownLatch(1));
        CountDownLatch bothIn = new CountDownLatch(2);
        Thread left = Thread.ofPlatform().name("left").start(() -> lockBoth(list, builder, bothIn));
        Thread right = Thread.ofPlatform().name("right").start(() -> lockBoth(builder, list, bothIn));
        while (left.getState() != Thread.State.BLOCKED || right.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        signalSelf("QUIT");
        signalSelf("TERM");
    }

    static void allocate(int count) {
        Object[] kept = new Object[10_000];
        for (int i = 0; i < count; i++) kept[i % kept.length] = new byte[200];
        sink = kept;
    }

    static void useUpThreads() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        Runnable body = () -> {
            try {
                end.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        try {
            while (threads.size() < 1000) threads.add(Thread.ofPlatform().stackSize(100 << 20).start(body));
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
        System.gc();
        end.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("recovered");
    }

    static void endWhileCollecting(String how, int millis) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.gc();
            System.out.println("hook");
        }));
        Thread.ofPlatform().start(() -> allocate(Integer.MAX_VALUE));
        Thread.sleep(millis);
        switch (how) {
            case "terminate" -> signalSelf("TERM");
            case "exit" -> System.exit(7);
            case "exit-virtual" -> Thread.ofVirtual().start(() -> System.exit(7));
            case "exit-many" -> {
                for (int i = 0; i < 4; i++) Thread.ofPlatform().daemon().start(() -> System.exit(7));
            }
            default -> throw new IllegalArgumentException(how);
        }
        allocate(Integer.MAX_VALUE);
    }
}
