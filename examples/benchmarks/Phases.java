import java.io.IOException;
import java.util.SplittableRandom;

/**
 * The live set grows to about 600 MB, is worked on, collapses to a scattered 30 MB, and then the program idles with
 * light allocation. It never calls System.gc(): the question is how soon memory goes back to the system unasked.
 *
 * <p>Arguments: peak megabytes (600), idle seconds (15).
 */
public class Phases {
    static final int RECORDS_PER_MB = 1024, KEEP_ONE_IN = 20;

    record Item(long id, long[] data) {
        static Item of(long id) {
            long[] data = new long[122];
            data[121] = Bench.mix(id);
            return new Item(id, data);
        }
    }

    public static void main(String[] args) throws IOException {
        int peakMegabytes = Bench.argument(args, 0, 600), idleSeconds = Bench.argument(args, 1, 15);
        Bench.metric("rss_start_mb", Bench.statusMegabytes("VmRSS"));
        long begin = System.nanoTime();
        Item[] items = new Item[peakMegabytes * RECORDS_PER_MB];
        for (int i = 0; i < items.length; i++) {
            items[i] = Item.of(i);
            Bench.churn(1);
        }
        Bench.metric("rss_grown_mb", Bench.statusMegabytes("VmRSS"));

        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < items.length / 2; i++) {
            int slot = random.nextInt(items.length);
            items[slot] = Item.of(items[slot].id + 1);
            Bench.churn(8);
        }
        Bench.metric("busy_ms", (System.nanoTime() - begin) / 1e6);
        for (int i = 0; i < items.length; i++) {
            if (i % KEEP_ONE_IN != 0) items[i] = null;
        }
        Bench.metric("rss_collapsed_mb", Bench.statusMegabytes("VmRSS"));

        // About 5 MB of garbage a second.
        long idleStart = System.nanoTime();
        double rss = 0, total = 0;
        for (int second = 1; second <= idleSeconds; second++) {
            for (int tick = 1; tick <= 100; tick++) {
                Bench.sleepUntil(idleStart + ((second - 1) * 100L + tick) * 10_000_000);
                Bench.churn(50);
            }
            rss = Bench.statusMegabytes("VmRSS");
            total += rss;
            Bench.metric("rss_idle_" + second + "s_mb", rss);
        }

        long checksum = 0;
        for (Item item : items) {
            if (item == null) continue;
            Bench.check(item.data[121] == Bench.mix(item.id), "item damaged");
            checksum = checksum * 31 + item.data[121];
        }
        System.out.println("checksum " + checksum);
        Bench.metric("rss_idle_mean_mb", total / Math.max(1, idleSeconds));
        Bench.metric("rss_end_mb", rss);
        Bench.metric("rss_peak_mb", Bench.statusMegabytes("VmHWM"));
    }
}
