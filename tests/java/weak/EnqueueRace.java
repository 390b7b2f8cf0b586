import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.BitSet;

/** Races 8 and 23 with the real Reference Handler: whoever enqueues a reference, it arrives once. */
public class EnqueueRace {
    static final int COUNT = 5000;

    static final class Numbered extends WeakReference<Object> {
        final int number;

        Numbered(int number, ReferenceQueue<Object> queue) {
            super(new Object(), queue);
            this.number = number;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Numbered[] references = new Numbered[COUNT];
        for (int i = 0; i < COUNT; i++) references[i] = new Numbered(i, queue);
        Thread collector = Thread.ofPlatform().start(() -> { System.gc(); System.gc(); });
        for (int i = 0; i < COUNT; i += 2) references[i].enqueue();
        collector.join();

        BitSet arrived = new BitSet();
        for (int i = 0; i < COUNT; i++) arrived.set(((Numbered) queue.remove()).number);
        System.gc();
        System.out.println("arrived: " + arrived.cardinality() + ", and then " + queue.remove(20));
        Reference.reachabilityFence(references);
    }
}
