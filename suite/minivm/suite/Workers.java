package minivm.suite;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that share out numbered tasks. Each takes the next as soon as it is free, so the load is a closed loop. */
public final class Workers {
    public interface Task {
        /** No two tasks with the same {@code worker}, which counts from 0, run at once. */
        void run(int worker, int index) throws Exception;
    }

    private final int threads;
    private final ExecutorService pool;
    /** The start and the end of each request, by {@link System#nanoTime}. */
    private long[] times = {};
    private int requests;

    Workers(int threads) {
        this.threads = threads;
        pool = Executors.newFixedThreadPool(threads, Thread.ofPlatform().name("suite-worker-", 0).daemon().factory());
    }

    /** Runs the tasks from 0 to {@code count - 1}, and waits for them. */
    public void share(int count, Task task) throws Exception {
        AtomicInteger next = new AtomicInteger();
        List<Callable<Void>> loops = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int worker = i;
            loops.add(() -> {
                try {
                    for (int index; (index = next.getAndIncrement()) < count; ) task.run(worker, index);
                } finally {
                    next.set(count); // One failure stops them all.
                }
                return null;
            });
        }
        for (Future<Void> loop : pool.invokeAll(loops)) loop.get();
    }

    /** Like {@link #share}, but each task is a request whose latency is recorded. */
    public void serve(int count, Task request) throws Exception {
        int first = requests;
        requests += count;
        if (times.length < 2 * requests) times = Arrays.copyOf(times, Math.max(2 * requests, 2 * times.length));
        long[] record = times;
        share(count, (worker, index) -> {
            record[2 * (first + index)] = System.nanoTime();
            request.run(worker, index);
            record[2 * (first + index) + 1] = System.nanoTime();
        });
    }

    int requests() {
        return requests;
    }

    /** Keeps the array, so that later iterations allocate none. */
    void forgetRequests() {
        requests = 0;
    }

    void writeLatencies(Path file, Clocks clocks) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int i = 0; i < 2 * requests; i++) {
                out.append(Long.toString(clocks.uptimeNanos(times[i]))).append(i % 2 == 0 ? ' ' : '\n');
            }
        }
    }
}
