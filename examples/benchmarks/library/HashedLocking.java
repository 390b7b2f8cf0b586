
/** Locks on objects that also serve as identity keys. */
public class HashedLocking {
    public static void main(String[] args) throws Exception {
        int[][] counters = new int[1000][1];
        for (int[] counter : counters) counter.hashCode();
        Bench.measureBrief(() -> {
            long sum = 0;
            for (int i = 0; i < 1_000_000; i++) {
                int[] counter = counters[i % 1000];
                synchronized (counter) { sum += counter.length; }
            }
            return sum;
        });
    }
}
