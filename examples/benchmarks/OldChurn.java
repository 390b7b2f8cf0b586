import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A shop whose catalogue and customers are long-lived but slowly replaced, under paced searches that make only
 * young garbage. Old garbage builds up at a steady rate, which is what old-generation triggers must judge.
 *
 * <p>Arguments: seconds (15), live megabytes (150), percent of the live set replaced per second (10).
 */
public class OldChurn {
    static final int TICKS_PER_SECOND = 1000, PAIRS_PER_MB = 1500, SEARCHES_PER_TICK = 10, HITS = 32;

    record Product(long id, String name, byte[] description) {
        static Product of(long id) {
            byte[] description = new byte[320];
            description[0] = (byte) Bench.mix(id);
            return new Product(id, "product-" + (id & 0xFFFFF), description);
        }
    }

    /** A saved product outlives its place in the catalogue, so old objects die in no tidy order. */
    static final class Customer {
        final long[] account = new long[16];
        Product saved;
    }

    record Hit(Product product, byte[] excerpt) {}

    public static void main(String[] args) throws IOException {
        int seconds = Bench.argument(args, 0, 15), count = Bench.argument(args, 1, 150) * PAIRS_PER_MB;
        int replacedPerTick = (int) ((long) count * Bench.argument(args, 2, 10) / 100 / TICKS_PER_SECOND);
        SplittableRandom random = new SplittableRandom(1);
        Product[] catalogue = new Product[count];
        Customer[] customers = new Customer[count];
        for (int i = 0; i < count; i++) {
            catalogue[i] = Product.of(i);
            customers[i] = new Customer();
        }

        long[] latencies = new long[seconds * TICKS_PER_SECOND];
        long checksum = 0, origin = System.nanoTime();
        double rssTotal = 0;
        for (int tick = 0; tick < latencies.length; tick++) {
            long due = origin + tick * (1_000_000_000L / TICKS_PER_SECOND);
            Bench.sleepUntil(due);
            for (int i = 0; i < replacedPerTick; i++) {
                catalogue[random.nextInt(count)] = Product.of(random.nextLong());
                customers[random.nextInt(count)] = new Customer();
            }
            for (int i = 0; i < SEARCHES_PER_TICK; i++) {
                Customer customer = customers[random.nextInt(count)];
                checksum = checksum * 31 + search(catalogue, customer, random.nextInt(count - HITS));
            }
            latencies[tick] = System.nanoTime() - due;
            if (tick % TICKS_PER_SECOND == TICKS_PER_SECOND - 1) rssTotal += Bench.statusMegabytes("VmRSS");
        }
        System.out.println("checksum " + checksum);
        Bench.percentiles(latencies);
        Bench.metric("rss_mean_mb", rssTotal / seconds);
        Bench.metric("rss_peak_mb", Bench.statusMegabytes("VmHWM"));
    }

    static long search(Product[] catalogue, Customer customer, int from) {
        List<Hit> hits = new ArrayList<>();
        for (int i = from; i < from + HITS; i++) {
            hits.add(new Hit(catalogue[i], Arrays.copyOf(catalogue[i].description, 512)));
        }
        Hit best = hits.get(0);
        for (Hit hit : hits) {
            if (hit.excerpt[0] > best.excerpt[0]) best = hit;
        }
        if (customer.saved != null) customer.account[0] += customer.saved.id;
        customer.saved = best.product;
        return customer.account[0] + best.product.name.hashCode();
    }
}
