// flags: -Xmx128m
import static common.Stress.*;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Weak and phantom references reach their queue exactly once, also when enqueue() races with the collector.
 * References to live objects, and references cleared by hand, never arrive.
 */
public class QueueExactlyOnce {
    static final int COUNT = 60_000;

    enum Fate { DIES, ENQUEUED_BY_HAND, CLEARED_BY_HAND, LIVES, NO_QUEUE }

    interface Numbered {
        int number();
    }

    static final class Weak extends WeakReference<Object> implements Numbered {
        final int number;

        Weak(Object referent, ReferenceQueue<Object> queue, int number) {
            super(referent, queue);
            this.number = number;
        }

        @Override
        public int number() {
            return number;
        }
    }

    static final class Phantom extends PhantomReference<Object> implements Numbered {
        final int number;

        Phantom(Object referent, ReferenceQueue<Object> queue, int number) {
            super(referent, queue);
            this.number = number;
        }

        @Override
        public int number() {
            return number;
        }
    }

    static final Fate[] FATES = Fate.values();

    public static void main(String[] args) throws Exception {
        collectInBackground(40);
        for (int round = scaled(args, 10); round > 0; round--) round();
        System.out.println("each dead reference arrived exactly once, no other arrived");
    }

    static Fate fate(int number) {
        return FATES[number % FATES.length];
    }

    static void round() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<?>[] references = new Reference<?>[COUNT];
        Object[] alive = new Object[COUNT];
        AtomicIntegerArray arrivals = new AtomicIntegerArray(COUNT);
        parallel(2, id -> {
            for (int i = id; i < COUNT; i += 2) {
                Object referent = new long[4];
                ReferenceQueue<Object> target = fate(i) == Fate.NO_QUEUE ? null : queue;
                references[i] = i % 3 == 0 ? new Phantom(referent, target, i) : new Weak(referent, target, i);
                if (fate(i) == Fate.LIVES) alive[i] = referent;
                if (fate(i) == Fate.CLEARED_BY_HAND) references[i].clear();
                Reference.reachabilityFence(referent);
            }
        });
        parallel(4, id -> {
            if (id == 0) {
                System.gc();
            } else if (id == 1) {
                for (int i = Fate.ENQUEUED_BY_HAND.ordinal(); i < COUNT; i += FATES.length) references[i].enqueue();
            } else {
                for (int i = 0; i < COUNT / FATES.length; i++) {
                    Reference<?> reference = queue.remove(30_000);
                    check(reference != null, "a reference never arrived");
                    check(reference.refersTo(null), "enqueued but not cleared");
                    arrivals.incrementAndGet(((Numbered) reference).number());
                }
            }
        });
        System.gc();
        check(queue.remove(10) == null, "unexpected arrival");
        for (int i = 0; i < COUNT; i++) {
            boolean due = fate(i) == Fate.DIES || fate(i) == Fate.ENQUEUED_BY_HAND;
            check(arrivals.get(i) == (due ? 1 : 0), "wrong number of arrivals");
            check(refersTo(references[i], alive[i]), "wrong referent");
        }
    }

    @SuppressWarnings("unchecked")
    static boolean refersTo(Reference<?> reference, Object referent) {
        return ((Reference<Object>) reference).refersTo(referent);
    }
}
