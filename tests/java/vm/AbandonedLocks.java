// flags: -Djdk.trackAllThreads=false
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A virtual thread that is collected while it holds a lock does not leave it to a new thread. */
public class AbandonedLocks {
    static final int COUNT = 100;

    public static void main(String[] args) throws InterruptedException {
        Object[] locks = new Object[COUNT];
        CountDownLatch locked = new CountDownLatch(COUNT);
        for (int i = 0; i < COUNT; i++) {
            Object lock = locks[i] = new Object();
            Thread.startVirtualThread(() -> {
                synchronized (lock) {
                    locked.countDown();
                    while (true) LockSupport.park();
                }
            });
        }
        locked.await();
        System.gc();
        System.gc();

        AtomicInteger inherited = new AtomicInteger();
        CountDownLatch looked = new CountDownLatch(2 * COUNT);
        for (int i = 0; i < 2 * COUNT; i++) {
            Thread.startVirtualThread(() -> {
                for (Object lock : locks) if (Thread.holdsLock(lock)) inherited.incrementAndGet();
                looked.countDown();
                LockSupport.park();
            });
        }
        looked.await();
        System.out.println("inherited locks: " + inherited);
    }
}
