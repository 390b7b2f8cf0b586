import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * An open-loop request service over about 200 MB of sessions and cached pages. Requests are due on a fixed schedule
 * and latency runs from the time a request was due, so a stall counts against every request it delays.
 * Each thread owns one shard, which keeps the checksum independent of timing.
 *
 * <p>Arguments: threads (2), requests per second (8000), measured seconds (10), live megabytes (200),
 * unmeasured warm-up seconds (2).
 */
public class Service {
    static final int SESSIONS_PER_MB = 400, PAGES_PER_MB = 120, PAGE_BYTES = 4000, HISTORY = 8, ROWS = 400;

    record Event(long time, String label, int[] items) {}

    record Row(long key, String name, int[] scores) {}

    static final class Session {
        final Event[] history = new Event[HISTORY];
        int visits;

        Session(long seed) {
            for (int i = 0; i < HISTORY; i++) visit(seed + i);
        }

        long visit(long seed) {
            Event old = history[visits % HISTORY];
            int[] items = new int[12];
            items[0] = (int) Bench.mix(seed);
            history[visits++ % HISTORY] = new Event(seed, "event-" + (seed & 0xFFFF), items);
            return old == null ? 0 : old.time + old.items[0] + old.label.length();
        }
    }

    static final class Shard {
        final Map<Integer, Session> sessions = new HashMap<>();
        final Map<Integer, byte[]> pages = new HashMap<>();
        final SplittableRandom random;
        long checksum;

        Shard(int id, int sessionCount, int pageCount) {
            random = new SplittableRandom(id);
            for (int i = 0; i < sessionCount; i++) sessions.put(i, new Session(random.nextLong()));
            for (int i = 0; i < pageCount; i++) pages.put(i, new byte[PAGE_BYTES]);
        }

        void serve() {
            long seed = random.nextLong();
            int user = random.nextInt(sessions.size()), pageId = random.nextInt(pages.size());
            if (random.nextInt(10) == 0) sessions.put(user, new Session(seed));
            long result = sessions.get(user).visit(seed);

            byte[] page = pages.get(pageId);
            List<Row> rows = new ArrayList<>();
            for (int i = 0; i < ROWS; i++) {
                int[] scores = new int[8];
                scores[i & 7] = page[i * (PAGE_BYTES / ROWS)];
                rows.add(new Row(Bench.mix(seed + i), "row-" + i, scores));
            }
            StringBuilder response = new StringBuilder();
            for (Row row : rows) {
                if ((row.key & 3) == 0) response.append(row.name).append('=').append(row.scores[0]).append(';');
            }
            byte[] body = response.toString().getBytes(StandardCharsets.ISO_8859_1);
            if (random.nextInt(4) == 0) pages.put(pageId, Arrays.copyOf(body, PAGE_BYTES));
            checksum = checksum * 31 + result + Arrays.hashCode(body);
        }
    }

    public static void main(String[] args) throws Exception {
        int threads = Bench.argument(args, 0, 2), rate = Bench.argument(args, 1, 8000);
        int seconds = Bench.argument(args, 2, 10);
        int liveMegabytes = Bench.argument(args, 3, 200), warmUpSeconds = Bench.argument(args, 4, 2);
        Shard[] shards = new Shard[threads];
        Arrays.setAll(shards, id ->
                new Shard(id, liveMegabytes * SESSIONS_PER_MB / threads, liveMegabytes * PAGES_PER_MB / threads));

        int warmUp = rate * warmUpSeconds;
        long[] latencies = new long[rate * seconds];
        Arrays.fill(latencies, -1); // resident from the start, so that it does not look like a leak
        long origin = System.nanoTime() + 50_000_000 + warmUpSeconds * 1_000_000_000L;
        double[] rss = new double[seconds * 10];
        parallel(threads + 1, id -> {
            if (id == threads) {
                for (int i = 0; i < rss.length; i++) {
                    Bench.sleepUntil(origin + i * 100_000_000L);
                    rss[i] = Bench.statusMegabytes("VmRSS");
                }
                return;
            }
            for (int request = id - warmUp; request < latencies.length; request += threads) {
                long due = origin + request * 1_000_000_000L / rate;
                Bench.sleepUntil(due);
                shards[id].serve();
                if (request >= 0) latencies[request] = System.nanoTime() - due;
            }
        });
        double elapsed = (System.nanoTime() - origin) / 1e9;

        long checksum = 0;
        for (Shard shard : shards) checksum = checksum * 31 + shard.checksum;
        System.out.println("checksum " + checksum);
        Bench.percentiles(latencies);
        Bench.metric("requests_per_s", latencies.length / elapsed);
        Bench.metric("rss_mean_mb", Arrays.stream(rss).average().orElse(0));
        Bench.metric("rss_peak_mb", Bench.statusMegabytes("VmHWM"));
    }

    interface Worker {
        void run(int id) throws Throwable;
    }

    static void parallel(int count, Worker worker) throws InterruptedException {
        Thread[] threads = new Thread[count];
        boolean[] finished = new boolean[count];
        for (int i = 0; i < count; i++) {
            int id = i;
            threads[i] = start(() -> {
                worker.run(id);
                finished[id] = true;
            });
        }
        for (Thread thread : threads) thread.join();
        // On a full heap even reporting a failure can fail.
        for (boolean done : finished) Bench.check(done, "a worker died");
    }

    interface Task {
        void run() throws Throwable;
    }

    /** Starts a daemon thread whose failure ends the process with exit code 1. */
    static Thread start(Task task) {
        return Thread.ofPlatform().daemon().start(() -> {
            try {
                task.run();
            } catch (Throwable failure) {
                try {
                    failure.printStackTrace();
                } finally {
                    Runtime.getRuntime().halt(1);
                }
            }
        });
    }
}
