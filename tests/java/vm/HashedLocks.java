import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** An object keeps its identity hash while it is locked: nested, deeply, under contention and across a yield. */
public class HashedLocks {
    static final class Counter {
        final int hash = hashCode();
        int count;
    }

    static void enter(Counter counter, int times) {
        synchronized (counter) {
            counter.count++;
            if (times > 1) enter(counter, times - 1);
        }
    }

    static void work(Counter[] counters, Random random) {
        for (int step = 0; step < 10_000; step++) {
            int index = random.nextInt(counters.length);
            Counter counter = counters[index];
            synchronized (counter) {
                switch (random.nextInt(200)) {
                    case 0 -> enter(counter, 300);
                    case 1 -> Thread.yield();
                    case 2, 3, 4 -> enter(counters[Math.max(index, random.nextInt(counters.length))], 2);
                    default -> counter.count++;
                }
            }
            Counter other = counters[random.nextInt(counters.length)];
            if (other.hashCode() != other.hash) throw new AssertionError("the hash changed");
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Counter[] counters = {new Counter(), new Counter(), new Counter(), new Counter(), new Counter()};
        List<Thread> threads = new ArrayList<>();
        for (int seed = 0; seed < 6; seed++) {
            Random random = new Random(seed);
            threads.add((seed % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> work(counters, random)));
        }
        for (Thread thread : threads) thread.join();
        for (Counter counter : counters) System.out.println(counter.count + " " + (counter.hashCode() == counter.hash));
    }
}
