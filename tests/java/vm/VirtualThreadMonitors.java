// flags: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 -Djdk.trackAllThreads=false -ea -esa
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** There is one carrier, so each of these would hang if a waiting virtual thread kept it. */
public class VirtualThreadMonitors {
    interface Body {
        void run() throws Exception;
    }

    static Thread start(Thread.Builder builder, Body body) {
        return builder.start(() -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println(e);
            }
        });
    }

    static Thread start(Body body) {
        return start(Thread.ofVirtual(), body);
    }

    static Thread reaching(Thread.State state, Thread thread) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    static void waitOn(Object lock, long millis) throws InterruptedException {
        synchronized (lock) {
            synchronized (lock) {
                try {
                    lock.wait(millis);
                } finally {
                    System.out.println("  owns the lock again: " + Thread.holdsLock(lock));
                }
            }
        }
    }

    static void blocking() throws InterruptedException {
        Object lock = new Object();
        Thread contender;
        synchronized (lock) {
            contender = reaching(Thread.State.BLOCKED, start(() -> {
                synchronized (lock) {
                    System.out.println("entered");
                }
            }));
            start(() -> System.out.println("the carrier is free")).join();
            System.out.println(contender.getStackTrace()[0].getMethodName().startsWith("lambda$blocking"));
        }
        contender.join();
    }

    static void waiting() throws InterruptedException {
        Object lock = new Object();
        System.out.println("notified");
        Thread waiter = reaching(Thread.State.WAITING, start(() -> waitOn(lock, 0)));
        System.out.println("  " + Arrays.stream(waiter.getStackTrace()).map(StackTraceElement::getMethodName).limit(3).toList());
        start(() -> {
            synchronized (lock) {
                lock.notify();
                System.out.println("  " + waiter.getState());
            }
        }).join();
        waiter.join();

        System.out.println("timed out");
        start(() -> waitOn(lock, 20)).join();

        System.out.println("interrupted");
        Thread interrupted = reaching(Thread.State.TIMED_WAITING, start(() -> waitOn(lock, 600_000)));
        interrupted.interrupt();
        interrupted.join();
    }

    static int turn;

    /** Virtual and platform threads take strict turns, and sleep while they hold the lock. */
    static void takingTurns() throws InterruptedException {
        Object lock = new Object();
        int count = 12, rounds = 50;
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = i;
            threads.add(start(id % 4 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> {
                for (int round = 0; round < rounds; round++) {
                    synchronized (lock) {
                        while (turn % count != id) lock.wait(round % 2);
                        if (round % 10 == 0) Thread.sleep(1);
                        turn++;
                        lock.notifyAll();
                    }
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("turns: " + turn);
    }

    static class ParksWhileInitializing {
        static {
            LockSupport.parkNanos(1_000_000);
            System.out.println("parked in an initialiser");
        }

        static void touch() {}
    }

    static WeakReference<Object> parkForEver(Object lock) throws InterruptedException {
        List<WeakReference<Object>> local = new ArrayList<>();
        reaching(Thread.State.WAITING, start(() -> {
            Object onlyOnTheStack = new Object();
            local.add(new WeakReference<>(onlyOnTheStack));
            synchronized (lock) {
                while (onlyOnTheStack.hashCode() != local.hashCode()) LockSupport.park();
            }
        }));
        return local.getFirst();
    }

    static void abandoned() throws InterruptedException {
        WeakReference<Object> local = parkForEver(new Object());
        start(() -> {}).join();
        for (int i = 0; i < 100 && !local.refersTo(null); i++) System.gc();
        System.out.println("an unreachable thread's stack is collected: " + local.refersTo(null));
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        blocking();
        waiting();
        takingTurns();
        start(() -> ParksWhileInitializing.touch()).join();
        abandoned();
        start(() -> {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                System.out.println("overflowed");
            }
        }).join();
    }
}
