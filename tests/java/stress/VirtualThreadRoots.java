// flags: -Xmx512m
import static common.Stress.*;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * 50,000 virtual threads park with objects that only their frames hold, some inside synchronized blocks.
 * Between collections each one wakes, checks its frames and puts new objects into them.
 */
public class VirtualThreadRoots {
    static final int ROUNDS = 3;

    record Token(long id, long[] seal) {
        Token(long id) {
            this(id, new long[] {mix(id)});
        }

        void verify(long expected) {
            check(id == expected && seal[0] == mix(expected), "object held by a parked frame damaged");
        }
    }

    static final CountDownLatch[] parked = new CountDownLatch[ROUNDS], released = new CountDownLatch[ROUNDS];

    public static void main(String[] args) throws Exception {
        int count = Math.min(scaled(args, 50_000), 50_000);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        for (int wave = scaled(args, 1); wave > 0; wave--) wave(count);
        System.out.println("every virtual thread found its frames intact");
    }

    static void wave(int count) throws InterruptedException {
        Arrays.setAll(parked, i -> new CountDownLatch(count));
        Arrays.setAll(released, i -> new CountDownLatch(1));
        AtomicInteger finished = new AtomicInteger();
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            long id = i;
            threads[i] = Thread.startVirtualThread(() -> {
                descend(id, (int) (id % 6));
                finished.incrementAndGet();
            });
        }
        for (int round = 0; round < ROUNDS; round++) {
            parked[round].await();
            churn(150_000);
            if (round == 0) System.gc();
            // In the last round the threads resume while a collection is under way.
            Thread collector = round == ROUNDS - 1 ? start(System::gc) : null;
            released[round].countDown();
            if (collector != null) collector.join();
        }
        for (Thread thread : threads) thread.join();
        check(finished.get() == count, "a thread did not finish");
    }

    static void descend(long id, int depth) {
        Token token = new Token(id * 8 + depth);
        if (depth > 0) {
            descend(id, depth - 1);
        } else if (id % 10 == 0) {
            synchronized (token) {
                parkRepeatedly(id);
                check(Thread.holdsLock(token), "lock lost while parked");
            }
        } else {
            parkRepeatedly(id);
        }
        token.verify(id * 8 + depth);
    }

    static void parkRepeatedly(long id) {
        for (int round = 0; round < ROUNDS; round++) {
            Token fresh = new Token(id + round);
            parked[round].countDown();
            try {
                released[round].await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            fresh.verify(id + round);
        }
    }
}
