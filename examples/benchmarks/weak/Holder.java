import java.lang.ref.WeakReference;
import java.util.SplittableRandom;
import minivm.weak;

/** Holds one object weakly: through a queue-less WeakReference, or with -Dholder=field through a weak field. */
interface Holder {
    boolean FIELDS = "field".equals(System.getProperty("holder"));
    long SEED = 0x5eedcafe;

    boolean cleared();

    final class ByReference implements Holder {
        private final WeakReference<Object> target;

        ByReference(WeakReference<Object> target) {
            this.target = target;
        }

        @Override public boolean cleared() {
            return target.refersTo(null);
        }
    }

    final class ByField implements Holder {
        private @weak Object target;

        ByField(Object target) {
            this.target = target;
        }

        @Override public boolean cleared() {
            return target == null;
        }
    }

    static Holder of(Object target) {
        return FIELDS ? new ByField(target) : new ByReference(new WeakReference<>(target));
    }

    static int countCleared(Holder[] holders) {
        int cleared = 0;
        for (Holder holder : holders) if (holder.cleared()) cleared++;
        return cleared;
    }

    /** Fisher-Yates. */
    static void shuffle(Object[] items, SplittableRandom random) {
        for (int i = items.length - 1; i > 0; i--) {
            int j = random.nextInt(i + 1);
            Object item = items[i];
            items[i] = items[j];
            items[j] = item;
        }
    }

    /** Runs System.gc() and returns how many milliseconds it took. */
    static double collect() {
        long start = System.nanoTime();
        System.gc();
        return (System.nanoTime() - start) / 1e6;
    }

    static void reportHeap() {
        Runtime runtime = Runtime.getRuntime();
        metric("heap_mb", (runtime.totalMemory() - runtime.freeMemory()) / 1048576.0);
    }

    static void metric(String name, double value) {
        System.err.println(name + "=" + Math.round(value * 10) / 10.0);
    }
}
