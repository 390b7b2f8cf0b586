package minivm.suite;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;

/** Measures one iteration after another. All are measured alike, so that this code too is warm in the timed one. */
final class Meter {
    final Clocks clocks = new Clocks();
    /** A program may replace System.out. */
    private final PrintStream out = System.out;
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final Map<String, Double> latest = new LinkedHashMap<>();
    private int iteration;
    private ResidentMemory memory;
    private long allocatedBefore, cpuBefore, start;
    private double processPeakMb;

    void start() throws IOException {
        processPeakMb = Math.max(processPeakMb, ResidentMemory.highWaterMb());
        memory = new ResidentMemory();
        allocatedBefore = threads.getTotalThreadAllocatedBytes();
        cpuBefore = clocks.cpuNanos();
        start = System.nanoTime();
    }

    void stop() throws IOException, InterruptedException {
        long end = System.nanoTime(), cpu = clocks.cpuNanos(), allocated = threads.getTotalThreadAllocatedBytes();
        memory.stop();
        latest.clear();
        memory.peakMb().ifPresent(mb -> latest.put("peak_rss_mb", mb));
        memory.meanMb().ifPresent(mb -> latest.put("mean_rss_mb", mb));
        memory.lastMb().ifPresent(mb -> latest.put("end_rss_mb", mb));
        latest.put("start_s", clocks.uptimeNanos(start) / 1e9);
        latest.put("end_s", clocks.uptimeNanos(end) / 1e9);
        latest.put("wall_s", (end - start) / 1e9);
        latest.put("cpu_s", (cpu - cpuBefore) / 1e9);
        if (allocated >= 0) latest.put("allocated_mb", (allocated - allocatedBefore) / 1048576.0);
        print("iteration." + ++iteration + ".wall_s", latest.get("wall_s"));
    }

    /** Prints the latest iteration as the timed one, and the verdict. */
    void pass(int requests) throws IOException {
        print("process.peak_rss_mb", Math.max(processPeakMb, ResidentMemory.highWaterMb()));
        latest.forEach((name, value) -> print("timed." + name, value));
        if (requests > 0) print("timed.requests", requests);
        out.println("PASSED");
    }

    private void print(String name, double value) {
        out.println(name + "="
                + BigDecimal.valueOf(value).setScale(6, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString());
    }
}
