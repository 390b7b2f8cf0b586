package minivm.suite;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;

/** The VM's uptime and the process's CPU time, finer than the management beans give them: in ticks of 1 and 10 ms. */
final class Clocks {
    private static final int CLOCK_PROCESS_CPUTIME_ID = 2;

    private final long nanoTimeAtBoot;
    private final MethodHandle clockGettime;
    private final MemorySegment timespec = Arena.global().allocate(ValueLayout.JAVA_LONG, 2);

    @SuppressWarnings("restricted")
    Clocks() {
        // Rounding down and interruptions both make the boot seem later, so the earliest reading is the best.
        RuntimeMXBean vm = ManagementFactory.getRuntimeMXBean();
        long earliest = Long.MAX_VALUE;
        for (long first = vm.getUptime(), uptime = first; uptime < first + 3; ) {
            uptime = vm.getUptime();
            earliest = Math.min(earliest, System.nanoTime() - uptime * 1_000_000);
        }
        nanoTimeAtBoot = earliest;

        Linker linker = Linker.nativeLinker();
        clockGettime = linker.downcallHandle(linker.defaultLookup().findOrThrow("clock_gettime"),
                FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT, ValueLayout.JAVA_LONG));
        cpuNanos(); // The first call is slow.
    }

    /** Converts a reading of {@link System#nanoTime} to the clock of {@code -Xlog}. */
    long uptimeNanos(long nanoTime) {
        return nanoTime - nanoTimeAtBoot;
    }

    long cpuNanos() {
        try {
            clockGettime.invokeExact(CLOCK_PROCESS_CPUTIME_ID, timespec.address());
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        return timespec.get(ValueLayout.JAVA_LONG, 0) * 1_000_000_000 + timespec.get(ValueLayout.JAVA_LONG, 8);
    }
}
