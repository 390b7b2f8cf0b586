package minivm;

import java.time.Duration;

/**
 * Reads and steers minivm's collector. On another virtual machine {@link #hintIdle} does nothing, and the other methods
 * throw {@link UnsupportedOperationException}.
 */
public final class Gc {
    private static final boolean AVAILABLE = System.getProperty("java.vm.name", "").startsWith("minivm");

    private Gc() {}

    /** Totals since the start, and the present sizes in bytes. The collector runs on while they are read. */
    public static final class Statistics {
        // A class rather than a record, so that figures can be added without breaking callers.
        private final long minorCollections = readFigure(0);
        private final long majorCollections = readFigure(1);
        private final long stalls = readFigure(2);
        private final long usedBytes = readFigure(3);
        private final long peakUsedBytes = readFigure(4);
        private final long committedBytes = readFigure(5);
        private final long targetBytes = readFigure(6);
        private final long cpuNanos = readFigure(7);
        private final long pauseNanos = readFigure(8);
        private final long longestPauseNanos = readFigure(9);
        private final long stallNanos = readFigure(10);

        private Statistics() {}

        public long minorCollections() { return minorCollections; }

        public long majorCollections() { return majorCollections; }

        /** How often a thread has had to wait for memory. */
        public long stalls() { return stalls; }

        public long usedBytes() { return usedBytes; }

        public long peakUsedBytes() { return peakUsedBytes; }

        public long committedBytes() { return committedBytes; }

        /** The size that the policy tries to stay under: the soft maximum, unless a sizing has set less. */
        public long targetBytes() { return targetBytes; }

        /** Of the collector's own threads. */
        public Duration cpuTime() { return Duration.ofNanos(cpuNanos); }

        /** From each request to stop all threads until they ran again. */
        public Duration pauseTime() { return Duration.ofNanos(pauseNanos); }

        /** The most work done with all threads stopped. */
        public Duration longestPause() { return Duration.ofNanos(longestPauseNanos); }

        /** With at least one thread waiting for memory. */
        public Duration stallTime() { return Duration.ofNanos(stallNanos); }

        @Override
        public String toString() {
            return minorCollections + " minor and " + majorCollections + " major collections, " + stalls + " stalls, "
                    + (usedBytes >> 20) + "M used of " + (committedBytes >> 20) + "M, " + cpuNanos / 1_000_000 + " ms CPU";
        }
    }

    /** Whether this program runs on minivm. */
    public static boolean isAvailable() {
        return AVAILABLE;
    }

    public static Statistics statistics() {
        requireAvailable();
        return new Statistics();
    }

    /** The present value of {@code -XX:SoftMaxHeapSize}, in bytes. */
    public static long softMaxHeapSize() {
        requireAvailable();
        return readSoftMax();
    }

    /**
     * Changes the size that every policy tries to stay under.
     *
     * @throws IllegalArgumentException unless {@code bytes} is from 1 to {@link Runtime#maxMemory}
     */
    public static void setSoftMaxHeapSize(long bytes) {
        requireAvailable();
        long most = Runtime.getRuntime().maxMemory();
        if (bytes < 1 || bytes > most) {
            throw new IllegalArgumentException("the soft maximum must be from 1 to " + most + " bytes, not " + bytes);
        }
        writeSoftMax(bytes);
    }

    /**
     * Says that this is an idle moment, and returns at once. The policy {@code auto} then collects and gives memory
     * back; a script sees the event {@code idle_hint}.
     */
    public static void hintIdle() {
        if (AVAILABLE) reportIdle();
    }

    private static void requireAvailable() {
        if (!AVAILABLE) throw new UnsupportedOperationException("minivm.Gc needs minivm");
    }

    private static native long readFigure(int figure);

    private static native long readSoftMax();

    private static native void writeSoftMax(long bytes);

    private static native void reportIdle();
}
