// flags: -Xmx64m
import static common.Stress.*;

import java.lang.ref.Reference;
import java.util.Arrays;

/** Several threads exhaust the heap at once, catch OutOfMemoryError, let go, and must get the whole heap back. */
public class OomRecovery {
    static final int THREADS = 4;
    static final int[] SIZES = {2, 100, 4_000, 100_000};

    record Link(Link next, long[] data) {}

    static final Object lock = new Object();
    static int arrivals;

    public static void main(String[] args) throws Exception {
        long[][] keepsake = new long[1000][];
        Arrays.setAll(keepsake, i -> new long[] {mix(i)});
        for (int round = scaled(args, 4); round > 0; round--) {
            int shift = round;
            arrivals = 0;
            parallel(THREADS, id -> {
                meet(1);
                exhaust(SIZES[(id / 2 + shift) % SIZES.length]);
                meet(2);
                churn(5_000);
            });
            holdHalfTheHeap();
            for (int i = 0; i < keepsake.length; i++) check(keepsake[i][0] == mix(i), "old data damaged");
        }
        System.out.println("every thread caught OutOfMemoryError and the heap recovered");
    }

    static void exhaust(int words) {
        Link head = null;
        long count = 0;
        try {
            while (true) {
                long[] data = new long[words];
                data[words - 1] = count;
                head = new Link(head, data);
                count++;
            }
        } catch (OutOfMemoryError expected) {
            // Nothing here may allocate: the heap is still full.
            for (; head != null; head = head.next) {
                if (head.data[words - 1] != --count) Runtime.getRuntime().halt(2);
            }
            if (count != 0) Runtime.getRuntime().halt(3);
        }
    }

    /** A barrier that needs no Java heap. */
    static void meet(int phase) throws InterruptedException {
        synchronized (lock) {
            arrivals++;
            lock.notifyAll();
            while (arrivals < phase * THREADS) lock.wait();
        }
    }

    static void holdHalfTheHeap() {
        Link head = null;
        for (int i = 0; i < 32 * 1024; i++) head = new Link(head, new long[120]);
        Reference.reachabilityFence(head);
    }
}
