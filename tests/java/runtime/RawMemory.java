// flags: --sun-misc-unsafe-memory-access=allow -XX:MaxDirectMemorySize=4m
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import sun.misc.Unsafe;

/** Unsafe, direct buffers and arenas. */
@SuppressWarnings("removal")
public class RawMemory {
    static Object shared = "old";
    short small = -2;

    static void fields(Unsafe unsafe) throws Exception {
        Field shared = RawMemory.class.getDeclaredField("shared");
        Field small = RawMemory.class.getDeclaredField("small");
        Object base = unsafe.staticFieldBase(shared);
        long offset = unsafe.staticFieldOffset(shared);
        Show.value("swap", () -> List.of(unsafe.compareAndSwapObject(base, offset, "other", "lost"),
                unsafe.compareAndSwapObject(base, offset, "old", "new"), RawMemory.shared));
        Show.value("short", () -> unsafe.getShortVolatile(new RawMemory(), unsafe.objectFieldOffset(small)));
        Show.value("static as instance", () -> unsafe.objectFieldOffset(shared));
        Show.value("unconstructed", () -> ((RawMemory) unsafe.allocateInstance(RawMemory.class)).small);
        Show.value("abstract", () -> unsafe.allocateInstance(Number.class));
        Show.value("mirror", () -> unsafe.allocateInstance(Class.class));
    }

    /** Longer than one piece of a copy, so that the order of the pieces matters. */
    static void overlappingCopies(Unsafe unsafe) {
        for (int shift : new int[] {-5, 5}) {
            int[] actual = IntStream.range(0, 100_000).toArray();
            int[] expected = actual.clone();
            System.arraycopy(expected, 10, expected, 10 + shift, 99_000);
            long start = Unsafe.ARRAY_INT_BASE_OFFSET + 40;
            unsafe.copyMemory(actual, start, actual, start + 4 * shift, 4 * 99_000);
            Show.value("overlap " + shift, () -> Arrays.equals(expected, actual));
        }
    }

    static void closeWhileInUse() throws InterruptedException {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(64 << 20);  // large enough that freeing unmaps it
        CountDownLatch started = new CountDownLatch(1);
        Thread user = new Thread(() -> Show.effect("closed under its user", () -> {
            for (; ; started.countDown()) segment.fill(segment.get(ValueLayout.JAVA_BYTE, 0));
        }));
        user.start();
        started.await();
        arena.close();
        user.join();
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        fields(unsafe);
        overlappingCopies(unsafe);

        long block = unsafe.reallocateMemory(unsafe.allocateMemory(1), 16);
        unsafe.setMemory(block, 16, (byte) 0x80);
        unsafe.putChar(block + 1, '\u0102');
        Show.value("unaligned", () -> Long.toHexString(unsafe.getLong(block + 1)));
        unsafe.freeMemory(block);

        ByteBuffer buffer = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        buffer.asIntBuffer().put(IntStream.range(0, 16).toArray());
        Show.value("swapped", () -> List.of(buffer.get(60), buffer.get(63)));
        Show.effect("dead buffers make room", () -> {
            for (int i = 0; i < 12; i++) ByteBuffer.allocateDirect(1 << 20);
        });
        closeWhileInUse();
    }
}
