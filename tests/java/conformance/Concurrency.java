import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.StampedLock;

/** java.util.concurrent: pools, futures, locks and lock-free structures, with collections in between. */
@SuppressWarnings("serial")
public class Concurrency {
    static final int THREADS = 4;

    record Node(int value, Node next) {}

    static class Fibonacci extends RecursiveTask<Long> {
        private final int n;
        Fibonacci(int n) { this.n = n; }

        @Override protected Long compute() {
            if (n < 2) return (long) n;
            ForkJoinTask<Long> left = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + left.join();
        }
    }

    static long guarded;

    public static void main(String[] args) throws Exception {
        var counts = new ConcurrentHashMap<Integer, LongAdder>();
        var sorted = new ConcurrentSkipListMap<Integer, Integer>();
        var stack = new AtomicReference<Node>();
        var lock = new StampedLock();
        var barrier = new CyclicBarrier(THREADS);
        List<Future<Integer>> futures = new ArrayList<>();
        try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
            ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
            for (int t = 0; t < THREADS; t++) {
                int id = t;
                futures.add(pool.submit(() -> {
                    for (int i = 0; i < 8000; i++) {
                        int value = i;
                        if (i % 2000 == 0 && barrier.await() == 0) System.gc();
                        counts.computeIfAbsent(i % 777, key -> new LongAdder()).add(id);
                        if (i % 8 == 0) sorted.merge(i % 100, 1, Integer::sum);
                        stack.updateAndGet(top -> new Node(value, top));
                        long stamp = lock.writeLock();
                        guarded += id;
                        lock.unlockWrite(stamp);
                        own.get()[0]++;
                    }
                    return own.get()[0];
                }));
            }
            for (Future<Integer> future : futures) System.out.println("thread-local count " + future.get());

            Future<?> failing = pool.submit(() -> { throw new java.io.IOException("task"); });
            try { failing.get(); } catch (ExecutionException e) { System.out.println("failed with " + e.getCause()); }
            Future<?> stuck = pool.submit(() -> new SynchronousQueue<>().take());
            try { stuck.get(20, TimeUnit.MILLISECONDS); } catch (TimeoutException e) { System.out.println("cancelled " + stuck.cancel(true)); }
            System.out.println(CompletableFuture.supplyAsync(() -> 6, pool)
                    .thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b)
                    .thenApply(n -> n + " " + Integer.parseInt("x"))
                    .exceptionally(e -> "recovered from " + e.getCause().getClass().getSimpleName()).join());
        }
        long stacked = 0;
        for (Node node = stack.get(); node != null; node = node.next()) stacked += node.value();
        System.out.println("map " + counts.size() + " " + counts.reduceValuesToLong(1, LongAdder::sum, 0, Long::sum));
        System.out.println("skip list " + sorted.headMap(13) + ", stack " + stacked + ", guarded " + guarded);

        try (ForkJoinPool pool = new ForkJoinPool(3)) {
            System.out.println("fork/join " + pool.invoke(new Fibonacci(21)));
        }
        try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
            long before = System.nanoTime();
            long after = timer.schedule(System::nanoTime, 30, TimeUnit.MILLISECONDS).get();
            System.out.println("timer waited " + (after - before >= 30_000_000));
        }
    }
}
