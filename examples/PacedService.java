// args: 1
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * A shop that serves requests at a steady pace and sleeps in between, as most servers do.
 *
 * <p>Its live data is small, but each request leaves garbage behind. Given a large heap, ZGC lets that garbage pile up
 * because there is room; Opportunistic ZGC sees idle cores and collects it. The argument is the run time in seconds.
 */
public class PacedService {
    static final int REQUESTS_PER_SECOND = 500;
    static final int PRODUCTS = 20_000;
    static final int PRODUCTS_PER_PAGE = 100;
    static final int THUMBNAIL_BYTES = 1000;

    record Product(int cents, byte[] thumbnail) {}

    private final Product[] catalogue = new Product[PRODUCTS];
    private final SplittableRandom random = new SplittableRandom(1);

    PacedService() {
        for (int id = 0; id < PRODUCTS; id++) catalogue[id] = newProduct();
    }

    private Product newProduct() {
        return new Product(random.nextInt(10_000), new byte[THUMBNAIL_BYTES]);
    }

    /** Copies a page of products, which dies young, and replaces one product, which leaves old garbage. */
    List<Product> serve() {
        List<Product> page = new ArrayList<>();
        for (int i = 0; i < PRODUCTS_PER_PAGE; i++) {
            Product product = catalogue[random.nextInt(PRODUCTS)];
            page.add(new Product(product.cents(), product.thumbnail().clone()));
        }
        catalogue[random.nextInt(PRODUCTS)] = newProduct();
        return page;
    }

    static void sleepUntil(long nanoTime) {
        for (long left; (left = nanoTime - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
    }

    public static void main(String[] args) throws IOException {
        int requests = REQUESTS_PER_SECOND * (args.length > 0 ? Integer.parseInt(args[0]) : 15);
        PacedService shop = new PacedService();
        long cents = 0;

        // Requests are due on a fixed schedule, so the work done does not depend on the collector.
        long start = System.nanoTime();
        for (int request = 0; request < requests; request++) {
            sleepUntil(start + request * 1_000_000_000L / REQUESTS_PER_SECOND);
            for (Product product : shop.serve()) cents += product.cents();
        }
        System.out.println("Served " + requests + " requests, showing goods worth " + cents / 100);

        // The most memory that the whole process ever held, as Linux counts it.
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmHWM:")) System.err.println(line);
        }
    }
}
