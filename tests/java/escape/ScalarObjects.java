// minivm only: it waits for each compilation, and counts on what minivm's escape analysis finds
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Objects that never leave compiled code are not allocated, until a failed guard needs them, locks and all. */
public class ScalarObjects {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final int CALLS = 200_000;

    record Point(int x, int y) {
        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }
    }

    static final class Counter {
        int count;
        final int[] recent = new int[2];
    }

    static int distance(int n) {
        Point sum = new Point(n, 1).plus(new Point(2, n));
        return sum.x + sum.y;
    }

    static Counter escaped;
    static boolean wasLocked;

    static int countLocked(int n, boolean escapes) {
        Counter counter = new Counter();
        synchronized (counter) {
            counter.count = n;
            counter.recent[1] = n + 1;
            if (escapes) {
                wasLocked = Thread.holdsLock(counter);
                escaped = counter;
            }
            return counter.count + counter.recent[1];
        }
    }

    static long bytesFor(int calls) {
        long before = THREADS.getCurrentThreadAllocatedBytes(), sum = 0;
        for (int i = 0; i < calls; i++) sum += distance(i) - countLocked(i, false);
        if (sum != 2L * calls) throw new AssertionError(sum);
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    static Point latest;

    static int publishSome(int n) {
        Point point = new Point(n, 1);
        if (n % 64 == 0) latest = point;
        return n;
    }

    /** Half of the boxes come from the cache, and the division has a guard that needs the box. */
    static int boxed(int n) {
        Integer box = n & 255;
        return n / (n | 1) + box;
    }

    static long bytesForSome(int calls) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < calls; i++) boxed(publishSome(i));
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    public static void main(String[] args) {
        bytesFor(CALLS);
        System.out.println("under a byte for each call: " + (bytesFor(CALLS) < CALLS));

        bytesForSome(CALLS);
        System.out.println("the same if a few escape, or are boxes: " + (bytesForSome(CALLS) < CALLS) + " " + latest);

        System.out.println("result " + countLocked(20, true));
        System.out.println("fields " + escaped.count + " " + escaped.recent[1]);
        System.out.println("locked inside " + wasLocked + ", and after " + Thread.holdsLock(escaped));
    }
}
