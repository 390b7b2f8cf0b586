import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Checks of bounds, alignment and arenas that have left a loop still fail at the iteration where they should. */
public class Segments {
    interface Loop { void run(MemorySegment segment, long first, long end); }

    static long sum;

    static void byIndex(MemorySegment segment, long first, long end) {
        for (int i = (int) first; i < (int) end; i++) segment.setAtIndex(JAVA_INT, i, i + 1);
    }

    static void byOffset(MemorySegment segment, long first, long end) {
        for (long offset = first; offset < end; offset += 8) segment.set(JAVA_INT, offset, 7);
    }

    static void backwards(MemorySegment segment, long first, long end) {
        for (long i = end; i > first; i--) segment.set(JAVA_INT, 396 - (i << 2), (int) i);
    }

    /** Every other offset is misaligned. */
    static void crooked(MemorySegment segment, long first, long end) {
        for (long i = first; i < end; i++) segment.set(JAVA_INT, 2 * i, 9);
    }

    static String attempt(Loop loop, MemorySegment segment, long first, long end) {
        try {
            loop.run(segment, first, end);
            return "done";
        } catch (RuntimeException thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    static void surprise(String name, Loop loop, long usualEnd, long first, long end) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(400, 8);
            for (int round = 0; round < 3000; round++) loop.run(segment, 0, usualEnd);
            segment.fill((byte) 0);
            String outcome = attempt(loop, segment, first, end);
            long written = 0;
            for (int value : segment.toArray(JAVA_INT)) written = written * 31 + value;
            System.out.println(name + ": " + outcome + " " + written);
        }
    }

    static void closeHalfway(Arena arena, MemorySegment segment, int when) {
        for (int i = 0; i < 20; i++) {
            sum += segment.getAtIndex(JAVA_INT, i) + 1;
            if (i == when) arena.close();
        }
    }

    static void readForever(MemorySegment segment, long first, long end) {
        for (long i = first; i < end; i++) sum += segment.get(JAVA_INT, 0);
    }

    static int strided(int[] values, int count, int offset) {
        int total = 0;
        for (int i = 0; i < count; i++) total += values[3 * i + offset]++;
        return total;
    }

    /** Two views of one memory, in the heap or outside it. */
    static long overlap(ByteBuffer buffer, MemorySegment view, int value) {
        buffer.putLong(0, value);
        view.set(JAVA_INT_UNALIGNED, 2, ~value);
        return buffer.getLong(0) + buffer.get(3);
    }

    public static void main(String[] args) throws Exception {
        surprise("past the end", Segments::byIndex, 100, 50, 101);
        surprise("misaligned", Segments::byOffset, 400, 2, 300);
        surprise("before the start", Segments::backwards, 99, -5, 99);
        surprise("misaligned later", Segments::crooked, 1, 0, 50);

        for (int round = 0; round < 3000; round++) {
            Arena arena = Arena.ofConfined();
            MemorySegment segment = arena.allocate(80, 4);
            sum = 0;
            String outcome = attempt((s, _, _) -> closeHalfway(arena, s, 19), segment, 0, 0);
            if (round < 2999) continue;
            Arena early = Arena.ofConfined();
            System.out.println(outcome + ", " + attempt((s, _, _) -> closeHalfway(early, s, 4), early.allocate(80, 4), 0, 0) + " " + sum);
        }

        MemorySegment confined = Arena.ofConfined().allocate(4, 4);
        for (int round = 0; round < 3000; round++) readForever(confined, 0, 20);
        Arena shared = Arena.ofShared();
        MemorySegment closing = shared.allocate(4, 4);
        Thread reader = Thread.ofPlatform().start(() -> {
            System.out.println("shared: " + attempt(Segments::readForever, closing, 0, Long.MAX_VALUE));
            System.out.println("confined: " + attempt(Segments::readForever, confined, 0, 1));
        });
        Thread.sleep(20);
        shared.close();
        reader.join();

        int[] values = new int[30];
        for (int round = 0; round < 3000; round++) strided(values, 10, round % 3);
        System.out.println(attempt((_, _, _) -> strided(values, 11, 0), null, 0, 0) + " " + values[27]);

        for (ByteBuffer buffer : new ByteBuffer[] {ByteBuffer.allocateDirect(8), ByteBuffer.allocate(8)}) {
            MemorySegment view = MemorySegment.ofBuffer(buffer);
            long total = 0;
            for (int round = 0; round < 5000; round++) total += overlap(buffer, view, round);
            System.out.println(total);
        }
    }
}
