import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** What the benchmarks share. Each prints a checksum to standard output, and NAME=VALUE lines to standard error. */
final class Bench {
    static volatile Object sink;

    private Bench() {}

    /** Reads a memory line such as VmRSS or VmHWM from /proc/self/status. */
    static double statusMegabytes(String key) throws IOException {
        try (BufferedReader in = new BufferedReader(new FileReader("/proc/self/status"))) {
            for (String line; (line = in.readLine()) != null; ) {
                if (!line.startsWith(key + ":")) continue;
                return Long.parseLong(line.substring(key.length() + 1, line.length() - 2).trim()) / 1024.0;
            }
        }
        throw new IOException(key + " is missing from /proc/self/status");
    }

    static void metric(String name, double value) {
        System.err.println(name + "=" + Math.round(value * 10) / 10.0);
    }

    static int argument(String[] args, int index, int fallback) {
        return args.length > index ? Integer.parseInt(args[index]) : fallback;
    }

    /** Multiplies an amount of work by the optional scale argument. */
    static int scaled(String[] args, int amount) {
        return args.length == 0 ? amount : (int) Math.max(1, amount * Double.parseDouble(args[0]));
    }

    /** Runs the kernel ten times; every run must give the same checksum. */
    static void measure(LongSupplier kernel) {
        long checksum = 0, best = Long.MAX_VALUE;
        for (int i = 0; i < 10; i++) {
            long start = System.nanoTime();
            long result = kernel.getAsLong();
            long elapsed = System.nanoTime() - start;
            if (i == 0) {
                checksum = result;
                metric("first_ms", elapsed / 1e6);
            }
            check(result == checksum, "checksum changed between iterations");
            best = Math.min(best, elapsed);
        }
        System.out.println("checksum " + checksum);
        metric("best_ms", best / 1e6);
    }

    /** The same for a job of some milliseconds, which it repeats for three seconds. */
    static void measureBrief(Callable<Long> job) throws Exception {
        long checksum = job.call(), best = Long.MAX_VALUE;
        for (long end = System.nanoTime() + 3_000_000_000L; best == Long.MAX_VALUE || System.nanoTime() < end; ) {
            long start = System.nanoTime();
            long result = job.call();
            best = Math.min(best, System.nanoTime() - start);
            check(result == checksum, "checksum changed between iterations");
        }
        System.out.println("checksum " + checksum);
        metric("best_us", best / 1e3);
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static void check(boolean condition, String problem) {
        if (!condition) throw new AssertionError(problem);
    }

    /** Parks until System.nanoTime() reaches the deadline. */
    static void sleepUntil(long deadline) {
        for (long left; (left = deadline - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
    }

    static void percentiles(long[] nanos) {
        Arrays.sort(nanos);
        for (String p : new String[] {"50", "99", "99.9", "99.99"}) {
            int rank = (int) Math.ceil(nanos.length * Double.parseDouble(p) / 100);
            metric("p" + p + "_us", nanos[Math.clamp(rank - 1, 0, nanos.length - 1)] / 1e3);
        }
        metric("max_us", nanos[nanos.length - 1] / 1e3);
    }

    static long mix(long x) {
        x = (x + 1) * 0x9E3779B97F4A7C15L;
        x = (x ^ (x >>> 29)) * 0xBF58476D1CE4E5B9L;
        return x ^ (x >>> 32);
    }

    /** Allocates about this much short-lived garbage. */
    static void churn(int kilobytes) {
        for (int i = 0; i < kilobytes; i++) sink = new byte[1000];
    }
}
