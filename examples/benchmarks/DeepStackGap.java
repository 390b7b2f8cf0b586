import java.util.Arrays;

/**
 * A thread spins far down its stack while collections run, and reports the gaps that it saw in its own clock. That is
 * the pause as a program feels it, whatever the log says.
 *
 * <p>Arguments: frames (100000).
 */
public class DeepStackGap {
    static final int COLLECTIONS = 15;
    static volatile boolean deep, collecting, done;
    static volatile long longestGap;

    static int descend(int depth, Object held) {
        if (depth > 0) return descend(depth - 1, new int[1]) + (held == null ? 0 : 1);
        deep = true;
        for (long last = System.nanoTime(), now; !done; last = now) {
            now = System.nanoTime();
            if (collecting && now - last > longestGap) longestGap = now - last;
        }
        return 0;
    }

    public static void main(String[] args) throws InterruptedException {
        int frames = Bench.argument(args, 0, 100_000);
        Thread spinner = new Thread(null, () -> descend(frames, null), "spinner", 256 << 20);
        spinner.start();
        while (!deep) Thread.sleep(10);
        Thread.sleep(1000);

        collecting = true;
        long[] gaps = new long[COLLECTIONS];
        for (int i = 0; i < gaps.length; i++) {
            longestGap = 0;
            System.gc();
            Thread.sleep(20);
            gaps[i] = longestGap;
        }
        done = true;
        spinner.join();

        Arrays.sort(gaps);
        System.out.println(gaps.length + " collections");
        Bench.metric("gap_median_us", gaps[gaps.length / 2] / 1e3);
    }
}
