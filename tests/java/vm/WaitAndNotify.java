import java.util.concurrent.locks.LockSupport;

/** The corners of wait, notify, sleep and park. */
public class WaitAndNotify {
    static final Object LOCK = new Object();
    static int woken;

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static Thread waiter(long millis) {
        Thread thread = Thread.ofPlatform().start(() -> {
            synchronized (LOCK) {
                try {
                    LOCK.wait(millis);
                    woken++;
                } catch (InterruptedException e) {
                    System.out.println("interrupted: " + e.getMessage());
                }
            }
        });
        await(thread, millis == 0 ? Thread.State.WAITING : Thread.State.TIMED_WAITING);
        return thread;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread first = waiter(0), second = waiter(Long.MAX_VALUE);
        synchronized (LOCK) {
            LOCK.notify();
            System.out.println(first.getState() + " " + second.getState());
            first.interrupt(); // too late: the notification must not be lost
        }
        first.join();
        second.interrupt();
        second.join();
        System.out.println("woken " + woken);

        long start = System.nanoTime();
        synchronized (LOCK) {
            LOCK.wait(20);
        }
        LockSupport.unpark(Thread.currentThread());
        Thread.sleep(20); // neither ended by the permit, nor using it up
        LockSupport.park();
        System.out.println("waited long enough: " + (System.nanoTime() - start >= 40_000_000));

        for (Runnable misuse : new Runnable[] {LOCK::notifyAll, () -> sleep(-1), () -> sleep(Long.MAX_VALUE)}) {
            Thread.currentThread().interrupt();
            try {
                misuse.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            System.out.println(e);
        }
    }
}
