import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.SplittableRandom;

/**
 * WeakSingle with a queue on one reference in a hundred. A program that waits on that queue also waits for every
 * queue-less reference that the Reference Handler thread must step over, which is what the mechanism `sep` spares it.
 * Argument: references (5,000,000).
 */
public class WeakMixed {
    static final int ONE_IN = 100;
    static Object target = new byte[1024];

    public static void main(String[] args) throws InterruptedException {
        Holder[] holders = new Holder[args.length > 0 ? Integer.parseInt(args[0]) : 5_000_000];
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        for (int i = 0; i < holders.length; i++) {
            holders[i] = new Holder.ByReference(new WeakReference<>(target, i % ONE_IN == 0 ? queue : null));
        }
        Holder.shuffle(holders, new SplittableRandom(Holder.SEED));
        Holder.reportHeap();

        target = null;
        Holder.metric("gc_ms", Holder.collect());
        long collected = System.nanoTime();
        for (int i = 0; i < holders.length; i += ONE_IN) queue.remove();
        Holder.metric("queue_ms", (System.nanoTime() - collected) / 1e6);
        System.out.println("left after release: " + (holders.length - Holder.countCleared(holders)));
    }
}
