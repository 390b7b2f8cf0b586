import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Closing a shared arena stops the compiled loops that use it, and waits for no other. */
public class ClosedArenas {
    /** So large that closing unmaps it. */
    static final long SIZE = 64 << 20;

    static long sum(MemorySegment segment, long turns) {
        long sum = 0;
        for (long turn = 0; turn < turns; turn++) sum += segment.get(JAVA_LONG, (turn & 1023) << 3);
        return sum;
    }

    static void writeLate(MemorySegment segment, int work) {
        long value = segment.get(JAVA_LONG, 0);
        for (int i = 0; i < work; i++) value = value * 6364136223846793005L + (value >>> 29) + i;
        segment.set(JAVA_LONG, 64, value);
    }

    static Thread untilClosed(String name, Runnable access) {
        return Thread.ofPlatform().start(() -> {
            try {
                while (true) access.run();
            } catch (IllegalStateException closed) {
                System.out.println(name + " stopped");
            }
        });
    }

    public static void main(String[] args) throws InterruptedException {
        Arena first = Arena.ofShared(), second = Arena.ofShared();
        MemorySegment written = first.allocate(SIZE, 8), read = second.allocate(SIZE, 8);
        for (int i = 0; i < 60_000; i++) {
            sum(read, 2);
            writeLate(written, 2);
        }
        Thread writer = untilClosed("the writer", () -> writeLate(written, 50_000_000));
        Thread reader = untilClosed("the reader", () -> sum(read, Long.MAX_VALUE));
        Thread.sleep(100);
        first.close();
        writer.join();
        second.close();
        reader.join();
    }
}
