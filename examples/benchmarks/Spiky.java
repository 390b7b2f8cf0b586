import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A steady 20 MB live set with light allocation, and once a second a burst at full speed in which a further 16 MB
 * lives briefly. Shows whether bursts inflate the heap for good, and what it costs them if they may not.
 *
 * <p>Arguments: bursts (10), megabytes allocated per burst (400).
 */
public class Spiky {
    static final int LIVE_ITEMS = 80_000, WINDOW_ITEMS = 64_000, ITEMS_PER_MB = 4096;

    record Item(long id, long[] data) {
        static Item of(long id) {
            long[] data = new long[27];
            data[26] = Bench.mix(id);
            return new Item(id, data);
        }
    }

    public static void main(String[] args) throws IOException {
        int bursts = Bench.argument(args, 0, 10), burstMegabytes = Bench.argument(args, 1, 400);
        Item[] live = new Item[LIVE_ITEMS];
        Arrays.setAll(live, Item::of);
        SplittableRandom random = new SplittableRandom(1);
        long[] burstNanos = new long[bursts];
        long checksum = 0, origin = System.nanoTime();
        double rssTotal = 0;
        for (int burst = 0; burst < bursts; burst++) {
            for (int tick = 0; tick < 50; tick++) {
                Bench.sleepUntil(origin + burst * 1_000_000_000L + tick * 10_000_000L);
                int slot = random.nextInt(LIVE_ITEMS);
                checksum += live[slot].data[26];
                live[slot] = Item.of(random.nextLong());
                Bench.churn(50);
            }
            rssTotal += Bench.statusMegabytes("VmRSS");
            long begin = System.nanoTime();
            checksum += burst(burstMegabytes * ITEMS_PER_MB);
            burstNanos[burst] = System.nanoTime() - begin;
        }
        System.out.println("checksum " + checksum);
        Arrays.sort(burstNanos);
        Bench.metric("burst_median_ms", burstNanos[bursts / 2] / 1e6);
        Bench.metric("burst_max_ms", burstNanos[bursts - 1] / 1e6);
        Bench.metric("rss_quiet_mean_mb", rssTotal / bursts);
        Bench.metric("rss_peak_mb", Bench.statusMegabytes("VmHWM"));
    }

    static long burst(int items) {
        Item[] window = new Item[WINDOW_ITEMS];
        long sum = 0;
        for (int i = 0; i < items; i++) {
            Item old = window[i % WINDOW_ITEMS];
            if (old != null) sum += old.data[26];
            window[i % WINDOW_ITEMS] = Item.of(i);
        }
        return sum;
    }
}
