import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** What parked virtual threads cost. Argument: how many (100,000). Add -Xlog:gc+phases to see the pauses. */
public class ParkedThreads {
    static volatile boolean released;

    public static void main(String[] args) throws Exception {
        int count = Bench.argument(args, 0, 100_000);
        park(1_000, () -> {}); // so that what follows does not count the scheduler or the compiler
        double before = Bench.statusMegabytes("VmRSS"), tablesBefore = Bench.statusMegabytes("VmPTE");
        park(count, () -> {
            Bench.metric("rss_kb_each", (Bench.statusMegabytes("VmRSS") - before) * 1024 / count);
            Bench.metric("page_tables_kb_each", (Bench.statusMegabytes("VmPTE") - tablesBefore) * 1024 / count);
            for (int i = 0; i < 10; i++) System.gc();
        });
        System.out.println(count + " threads parked and ended");
    }

    interface Measurement {
        void run() throws Exception;
    }

    static void park(int count, Measurement whileParked) throws Exception {
        released = false;
        CountDownLatch started = new CountDownLatch(count);
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                started.countDown();
                while (!released) LockSupport.park();
            });
        }
        started.await();
        whileParked.run();
        released = true;
        for (Thread thread : threads) LockSupport.unpark(thread);
        for (Thread thread : threads) thread.join();
    }
}
