import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** A virtual thread's deep frames stay frozen while it runs on, and have their objects and locks when it returns. */
public class FrozenFrames {
    record Link(int depth, Link caller) {}

    static final ScopedValue<String> NAME = ScopedValue.newInstance();
    static volatile Object garbage;

    static void check(boolean holds, String what) {
        if (!holds) throw new AssertionError(what);
    }

    /** Goes down, and yields at random on the way there and back. Some frames hold a lock, and some catch. */
    static long wander(Random random, Link caller, int depth) {
        Link own = new Link(depth, caller);
        int[] numbers = {depth, -depth};
        if (random.nextInt(40) == 0) Thread.yield();
        long sum = 0;
        if (depth == 0) {
            for (int i = 0; i < 5; i++) {
                garbage = new byte[2000];
                Thread.yield();
            }
            check(NAME.get().equals("wanderer"), "the scoped value");
            if (random.nextBoolean()) throw new IllegalStateException();
        } else if (depth % 17 == 0) {
            synchronized (numbers) {
                sum = wander(random, own, depth - 1);
                check(Thread.holdsLock(numbers), "a lock");
            }
        } else if (depth % 23 == 0) {
            try {
                sum = wander(random, own, depth - 1);
            } catch (IllegalStateException thrown) {
                sum = thrown.getStackTrace().length > 23 ? 1000 : -1;
            }
        } else {
            sum = wander(random, own, depth - 1);
        }
        if (random.nextInt(200) == 0) sum += wander(random, own, 23 + random.nextInt(10));
        if (random.nextInt(10) == 0) Thread.yield();
        check(own.caller() == caller && own.depth() == depth && numbers[1] == -depth, "a frame's objects");
        return sum + numbers[0];
    }

    /** Gives a reference to an object that only this frame held, and that was there while the frame was frozen. */
    static WeakReference<Object> holdWhileFrozen() {
        Object held = new Object();
        WeakReference<Object> weak = new WeakReference<>(held);
        collectAt(50);
        check(weak.get() == held, "a frozen frame keeps its object");
        return weak;
    }

    static void collectAt(int depth) {
        if (depth > 0) {
            collectAt(depth - 1);
        } else {
            Thread.yield();
            System.gc();
        }
    }

    static int overflow(int depth) {
        try {
            return overflow(depth + 1);
        } catch (StackOverflowError full) {
            return depth;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        AtomicLong total = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            threads.add(Thread.startVirtualThread(() -> ScopedValue.where(NAME, "wanderer").run(() -> {
                for (int round = 0; round < 12; round++) total.addAndGet(wander(random, null, 23 + random.nextInt(500)));
            })));
        }
        // A thread dump reads the locks in the frames of those that are mounted.
        for (int round = 0; round < 10; round++) {
            ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
            for (Thread thread : threads) garbage = thread.getStackTrace();
            System.gc();
        }
        for (Thread thread : threads) thread.join();
        System.out.println("total " + total);

        Thread.startVirtualThread(() -> {
            WeakReference<Object> weak = holdWhileFrozen();
            System.gc();
            System.out.println("released " + weak.refersTo(null));
            for (int round = 0; round < 2; round++) {
                System.out.println("overflows only when deep " + (overflow(0) > 2000));
                Thread.yield();
            }
        }).join();
    }
}
