// flags: -Xmx64m
import static common.Stress.*;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Thousands of short threads start and exit in every collector phase. The last thing each does is move an old
 * object and store a new one, so its allocation buffer and barrier buffers must be handed over at exit.
 */
public class ThreadChurn {
    static final int SPAWNERS = 4, BATCH = 8, SLOTS = 512;

    record Parcel(long id, long[] seal) {
        Parcel(long id) {
            this(id, new long[] {mix(id)});
        }

        void verify() {
            check(seal[0] == mix(id), "parcel damaged");
        }
    }

    static final ThreadLocal<byte[]> SCRATCH = ThreadLocal.withInitial(() -> new byte[32 * 1024]);
    static final InheritableThreadLocal<Parcel> INHERITED = new InheritableThreadLocal<>();

    public static void main(String[] args) throws Exception {
        collectInBackground(25);
        int batches = scaled(args, 150);
        List<WeakReference<Thread>> finished = Collections.synchronizedList(new ArrayList<>());
        parallel(SPAWNERS, id -> {
            Parcel[] current = new Parcel[SLOTS], previous = new Parcel[SLOTS];
            Arrays.setAll(current, Parcel::new);
            INHERITED.set(new Parcel(id));
            for (int batch = 0; batch < batches; batch++) {
                Thread[] threads = new Thread[BATCH];
                for (int i = 0; i < BATCH; i++) {
                    int slot = (batch * BATCH + i) % SLOTS;
                    threads[i] = start(() -> {
                        check(INHERITED.get().id == id && SCRATCH.get()[0]++ == 0, "wrong thread-local value");
                        churn(40);
                        previous[slot] = current[slot];
                        current[slot] = new Parcel(previous[slot].id + 1);
                    });
                }
                for (Thread thread : threads) thread.join();
                if (batch % 16 == 0) finished.add(new WeakReference<>(threads[0]));
                for (int slot = 0; slot < SLOTS; slot++) {
                    current[slot].verify();
                    if (previous[slot] == null) continue;
                    previous[slot].verify();
                    check(previous[slot].id + 1 == current[slot].id, "store by an exiting thread lost");
                }
            }
        });
        System.out.println("stores by exiting threads survived");
        for (int attempt = 0; attempt < 100 && !finished.isEmpty(); attempt++) {
            Thread.sleep(10);
            System.gc();
            finished.removeIf(reference -> reference.refersTo(null));
        }
        check(finished.isEmpty(), "finished threads are still reachable");
        System.out.println("finished threads collected");
    }
}
