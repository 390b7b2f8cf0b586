package minivm.suite;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;

/** The process's resident memory from construction until {@link #stop}. A figure that /proc refuses is empty. */
final class ResidentMemory {
    private static final long SAMPLE_NANOS = 10_000_000;
    private static final double PAGES_IN_MB = 256;

    private final Thread sampler = Thread.ofPlatform().name("suite-memory").daemon().unstarted(this::sample);
    private final byte[] line = new byte[128];
    private final boolean isPeakReset = resetPeak();
    private volatile boolean isStopped;
    /** Written by the sampler as it ends. */
    private OptionalDouble mean = OptionalDouble.empty(), last = OptionalDouble.empty();

    ResidentMemory() {
        sampler.start();
    }

    void stop() throws InterruptedException {
        isStopped = true;
        LockSupport.unpark(sampler);
        sampler.join();
    }

    OptionalDouble meanMb() {
        return mean;
    }

    OptionalDouble lastMb() {
        return last;
    }

    OptionalDouble peakMb() throws IOException {
        return isPeakReset ? OptionalDouble.of(highWaterMb()) : OptionalDouble.empty();
    }

    /** The peak since the latest construction, which the kernel also gives a parent as that of the whole process. */
    static double highWaterMb() throws IOException {
        for (String entry : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (entry.startsWith("VmHWM:")) return Long.parseLong(entry.replaceAll("\\D", "")) / 1024.0;
        }
        throw new IOException("/proc/self/status has no VmHWM");
    }

    private static boolean resetPeak() {
        try {
            Files.writeString(Path.of("/proc/self/clear_refs"), "5");
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Weighs the samples by time, since a pause stops this thread too. The loop allocates nothing. */
    private void sample() {
        try (RandomAccessFile statm = new RandomAccessFile("/proc/self/statm", "r")) {
            long start = System.nanoTime(), time = start, pages = residentPages(statm);
            double area = 0;
            do {
                LockSupport.parkNanos(SAMPLE_NANOS);
                long newTime = System.nanoTime(), newPages = residentPages(statm);
                area += (pages + newPages) / 2.0 * (newTime - time);
                time = newTime;
                pages = newPages;
            } while (!isStopped);
            mean = OptionalDouble.of(area / (time - start) / PAGES_IN_MB);
            last = OptionalDouble.of(pages / PAGES_IN_MB);
        } catch (IOException e) {
            mean = OptionalDouble.empty();
        }
    }

    /** The second number of the file. */
    private long residentPages(RandomAccessFile statm) throws IOException {
        statm.seek(0);
        statm.read(line);
        int at = 0;
        while (line[at] != ' ') at++;
        long pages = 0;
        while (line[++at] != ' ') pages = pages * 10 + line[at] - '0';
        return pages;
    }
}
