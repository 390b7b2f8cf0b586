// flags: -Xmx96m
import static common.Stress.*;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Races WeakReference.get() against clearing. Whatever get() returns is strongly reachable again: its whole
 * subgraph must survive, and no other weak reference to it may be cleared while it is held.
 */
public class WeakResurrection {
    static final int SLOTS = 8192, HELD = 256;

    record Target(long id, long[] seal, Target child) {
        static Target of(long id) {
            return new Target(id, new long[] {mix(id)}, new Target(~id, new long[] {mix(~id)}, null));
        }

        void verify() {
            check(seal[0] == mix(id) && child.id == ~id && child.seal[0] == mix(~id), "revived object damaged");
        }
    }

    record Watch(WeakReference<Target> first, WeakReference<Target> second, WeakReference<Target> child) {
        Watch(Target target) {
            this(new WeakReference<>(target), new WeakReference<>(target), new WeakReference<>(target.child));
        }

        void verify(Target target) {
            target.verify();
            check(first.refersTo(target) && second.get() == target, "reference to a held object cleared");
            check(child.get() == target.child, "reference into a held subgraph cleared");
        }
    }

    static final AtomicReferenceArray<Watch> watches = new AtomicReferenceArray<>(SLOTS);

    public static void main(String[] args) throws Exception {
        collectInBackground(15);
        int steps = scaled(args, 500_000);
        parallel(3, id -> race(new SplittableRandom(id), steps));
        System.gc();
        for (int i = 0; i < SLOTS; i++) {
            check(watches.get(i) == null || watches.get(i).first.refersTo(null), "dead object not cleared");
        }
        System.out.println("revived objects intact, dead ones cleared");
        weakHashMap(scaled(args, 300_000));
        System.out.println("WeakHashMap keeps exactly the held keys");
    }

    static void race(SplittableRandom random, int steps) {
        Target[] held = new Target[HELD];
        Watch[] heldWatches = new Watch[HELD];
        for (int step = 0; step < steps; step++) {
            int slot = random.nextInt(SLOTS), place = step % HELD;
            Watch watch = watches.get(slot);
            Target target = watch == null ? null : watch.first.get();
            if (target == null) {
                check(watch == null || watch.second.get() == null, "references not cleared together");
                watches.set(slot, new Watch(Target.of(random.nextLong())));
            } else {
                if (held[place] != null) heldWatches[place].verify(held[place]);
                held[place] = target;
                heldWatches[place] = watch;
            }
            if (step % 4 == 0) churn(1);
        }
    }

    static void weakHashMap(int steps) throws InterruptedException {
        Map<Object, long[]> map = Collections.synchronizedMap(new WeakHashMap<>());
        Object[][] keys = new Object[2][500];
        parallel(2, id -> {
            for (int step = 0; step < Math.max(steps, 500); step++) {
                int slot = step % 500;
                if (step >= 500) check(map.get(keys[id][slot])[0] == step - 500, "entry of a held key lost");
                map.put(keys[id][slot] = new Object(), new long[] {step});
            }
        });
        for (int attempt = 0; attempt < 200 && map.size() > 1000; attempt++) {
            System.gc();
            Thread.sleep(20);
        }
        check(map.size() == 1000, "wrong number of entries");
        Reference.reachabilityFence(keys);
    }
}
