// flags: -Xmx32m
import java.lang.ref.WeakReference;

/** Neither interning a string nor inflating a lock keeps an object alive. */
public class WeakTables {
    static WeakReference<Object> interned() { return new WeakReference<>(new StringBuilder("only").append(42).toString().intern()); }

    static WeakReference<Object> waitedOn() throws InterruptedException {
        Object lock = new Object();
        synchronized (lock) {
            lock.wait(1);
        }
        return new WeakReference<>(lock);
    }

    static boolean dies(WeakReference<Object> reference) throws InterruptedException {
        for (int attempt = 0; attempt < 100 && !reference.refersTo(null); attempt++) {
            System.gc();
            Thread.sleep(10);
        }
        return reference.refersTo(null);
    }

    public static void main(String[] args) throws InterruptedException {
        String kept = new StringBuilder("kept").append(1).toString().intern();
        System.out.println("interned string dies: " + dies(interned()));
        System.out.println("monitor's object dies: " + dies(waitedOn()));

        // Twice the heap, in strings and in objects with both a hash and a lock.
        for (int i = 0; i < 32_000; i++) {
            ("x".repeat(1000) + i).intern();
            byte[] lock = new byte[1000];
            synchronized (lock) {
                lock[0] = (byte) lock.hashCode();
            }
        }
        System.out.println("a live one stays: " + (kept == new StringBuilder("kept").append(1).toString().intern()));
    }
}
