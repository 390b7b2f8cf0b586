// flags: -Xmx64m
import static common.Stress.*;

import java.util.Arrays;

/**
 * A thread runs nested counted loops with no calls, allocation or volatile reads. Collections must start and finish
 * in the middle of one such run, and the array it is working on must be the same array afterwards.
 */
public class CountedLoopSafepoint {
    static final int COLLECTIONS = 5;
    static volatile boolean entered, left;

    public static void main(String[] args) throws Exception {
        int[] warm = new int[16];
        for (int i = 0; i < scaled(args, 2_000); i++) spin(warm, 2, 1_000);
        long slowest = 0;
        for (int i = 0; i < 3; i++) slowest = Math.max(slowest, timeCollection());

        int[] data = new int[16];
        start(() -> {
            entered = true;
            // Would take centuries; the process exits around it.
            spin(data, Integer.MAX_VALUE, Integer.MAX_VALUE);
            left = true;
        });
        while (!entered) Thread.sleep(1);
        Thread.sleep(500);

        long worst = 0;
        for (int i = 0; i < COLLECTIONS; i++) {
            churn(scaled(args, 50_000));
            worst = Math.max(worst, timeCollection());
            Thread.sleep(50);
        }
        metric("idle_collection_ms", slowest / 1e6);
        metric("busy_collection_ms", worst / 1e6);
        check(!left, "the loop ended early");
        // One pass of the inner loop takes seconds, so polling only in the outer loop fails this.
        check(worst < 5 * slowest + 1_000_000_000L, "the loop delayed a collection");
        System.out.println("collections finished while the loop ran");

        int[] snapshot = data.clone();
        for (int wait = 0; wait < 500 && Arrays.equals(snapshot, data); wait++) Thread.sleep(10);
        check(!Arrays.equals(snapshot, data), "the loop writes to a stale copy of its array");
        System.out.println("the loop follows its array");
    }

    static void spin(int[] data, int outer, int inner) {
        int x = 1;
        for (int i = 0; i < outer; i++) {
            for (int j = 0; j < inner; j++) {
                x = x * 1_664_525 + data[x >>> 28] + j;
                data[x >>> 28] = x;
            }
        }
    }

    static long timeCollection() {
        long start = System.nanoTime();
        System.gc();
        return System.nanoTime() - start;
    }

    static void metric(String name, double value) {
        System.err.println(name + "=" + Math.round(value * 10) / 10.0);
    }
}
