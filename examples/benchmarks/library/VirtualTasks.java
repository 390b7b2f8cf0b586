import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;

/** Many short virtual threads, each of which yields. */
public class VirtualTasks {
    public static void main(String[] args) throws Exception {
        Bench.measureBrief(() -> {
            long sum = 0;
            LongAdder done = new LongAdder();
            try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 5000; i++) {
                    pool.execute(() -> {
                        for (int step = 0; step < 10; step++) Thread.yield();
                        done.increment();
                    });
                }
            }
            sum += done.sum();
            return sum;
        });
    }
}
