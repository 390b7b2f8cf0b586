// minivm only: stock java ignores @weak, so nothing would be forgotten
import java.util.function.IntFunction;
import minivm.weak;

/**
 * A cache that keeps a value only while the rest of the program does.
 *
 * <p>With java.lang.ref each entry would need a WeakReference: one more object to allocate, mark and move, and one more
 * hop on every hit. A weak field is read and written like any other, and turns null when its object dies.
 */
public class WeakCache<V> {
    private static final class Entry<V> {
        final int key;
        final Entry<V> next;
        @weak V value;

        Entry(int key, Entry<V> next) {
            this.key = key;
            this.next = next;
        }
    }

    private final IntFunction<V> loader;
    private Entry<V> entries;

    WeakCache(IntFunction<V> loader) {
        this.loader = loader;
    }

    V get(int key) {
        Entry<V> entry = entries;
        while (entry != null && entry.key != key) entry = entry.next;
        if (entry == null) entries = entry = new Entry<>(key, entries);

        // Read the field once: the local is strong, but the field may be cleared between two reads.
        V value = entry.value;
        if (value == null) entry.value = value = loader.apply(key);
        return value;
    }

    record Page(int number) {}

    static Page onScreen;

    public static void main(String[] args) {
        WeakCache<Page> pages = new WeakCache<>(number -> {
            System.out.println("  loading page " + number);
            return new Page(number);
        });

        System.out.println("Showing page 1, and glancing at page 2");
        onScreen = pages.get(1);
        pages.get(2);

        System.gc();
        System.out.println("After a collection, asking for both again");
        System.out.println("  page 1 is the same object: " + (pages.get(1) == onScreen));
        pages.get(2);
    }
}
