// flags: -Xmx64m
import static common.Stress.*;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Soft references give way before OutOfMemoryError; soft, weak, phantom and Cleaner act in that order. */
public class ReferenceStrengths {
    static final Cleaner CLEANER = Cleaner.create();

    record Link(Link next, byte[] data) {}

    /** One object seen through every strength of reference. */
    record Views(SoftReference<Object> soft, WeakReference<Object> weak, PhantomReference<Object> phantom) {}

    public static void main(String[] args) throws Exception {
        softCache(scaled(args, 30_000));
        System.out.println("a soft cache larger than the heap causes no OutOfMemoryError");
        for (int round = scaled(args, 10); round > 0; round--) ladder();
        System.out.println("soft references are cleared before OutOfMemoryError");
        System.out.println("phantom references and cleaners come after soft and weak ones, once each");
    }

    static void softCache(int entries) {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < entries; i++) {
            byte[] data = new byte[32 * 1024];
            data[data.length - 1] = (byte) i;
            cache.add(new SoftReference<>(data));
            if (cache.size() > 20_000) cache.subList(0, 10_000).clear();
            int age = (int) ((mix(i) >>> 1) % cache.size());
            byte[] older = cache.get(cache.size() - 1 - age).get();
            check(older == null || older[older.length - 1] == (byte) (i - age), "cached data damaged");
        }
    }

    static void ladder() throws InterruptedException {
        int count = 1000;
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Views[] views = new Views[count];
        Object[] strong = new Object[count];
        AtomicInteger cleaned = new AtomicInteger(), early = new AtomicInteger();
        parallel(1, id -> {
            for (int i = 0; i < count; i++) {
                Object object = strong[i] = new byte[4096];
                Views view = views[i] = new Views(
                        new SoftReference<>(object), new WeakReference<>(object), new PhantomReference<>(object, queue));
                CLEANER.register(object, () -> {
                    if (!view.soft.refersTo(null) || !view.weak.refersTo(null)) early.incrementAndGet();
                    cleaned.incrementAndGet();
                });
            }
        });
        System.gc();
        check(queue.remove(1) == null && cleaned.get() == 0, "a strongly reachable object was reported dead");

        for (int i = 0; i < count; i += 2) strong[i] = null;
        System.gc();
        for (Views view : views) {
            boolean weaker = !view.weak.refersTo(null) && !view.phantom.refersTo(null);
            check(weaker || view.soft.refersTo(null), "a weaker reference was cleared before the soft one");
        }

        exhaustHeap();
        for (int i = 0; i < count; i++) check(views[i].soft.refersTo(strong[i]), "soft reference outlived OutOfMemoryError");
        System.gc();
        for (int i = 0; i < count / 2; i++) check(queue.remove(30_000) != null, "phantom reference missing");
        for (int wait = 0; wait < 3000 && cleaned.get() < count / 2; wait++) Thread.sleep(10);
        check(cleaned.get() == count / 2 && early.get() == 0 && queue.poll() == null, "wrong cleaner or phantom count");
        for (int i = 0; i < count; i++) {
            check(views[i].weak.refersTo(strong[i]) && views[i].phantom.refersTo(strong[i]), "wrong referent");
        }
    }

    static Link ballast;

    static void exhaustHeap() {
        try {
            while (true) ballast = new Link(ballast, new byte[60_000]);
        } catch (OutOfMemoryError expected) {
            ballast = null;
        }
    }
}
