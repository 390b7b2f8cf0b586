import java.util.concurrent.locks.ReentrantReadWriteLock;

/** A StackOverflowError does not strike inside a lock's critical methods and leave it half taken (JEP 270). */
public class LockOverflow {
    static final ReentrantReadWriteLock[] LOCKS = new ReentrantReadWriteLock[30_000];
    static int depth, broken;

    static void dive(int level) {
        depth = level;
        LOCKS[level].readLock().lock();
        dive(level + 1);
    }

    /** Moves the point of overflow a little in each trial. */
    static void pad(int frames, long a, long b) {
        if (frames > 0) pad(frames - 1, a + 1, b + a);
        else dive(0);
    }

    public static void main(String[] args) throws InterruptedException {
        for (int trial = 0; trial < 8; trial++) {
            int frames = trial;
            for (int i = 0; i < LOCKS.length; i++) (LOCKS[i] = new ReentrantReadWriteLock()).readLock().lock();
            Thread thread = new Thread(null, () -> {
                try {
                    pad(frames, 0, 0);
                } catch (StackOverflowError expected) {
                    if (LOCKS[depth].getReadLockCount() != 1 + LOCKS[depth].getReadHoldCount()) broken++;
                }
            }, "diver", 160 << 10);
            thread.start();
            thread.join();
        }
        System.out.println("holds that no thread owns: " + broken);
    }
}
