// flags: -Xmx64m
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** Race 25: soft references never cause an OutOfMemoryError, and none is left when one is thrown. */
public class SoftBeforeOom {
    static final int BLOCK = 100_000;

    public static void main(String[] args) {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 2000; i++) cache.add(new SoftReference<>(new byte[BLOCK]));
        System.out.println("three heaps' worth was cached");

        byte[][] strong = new byte[2000][];
        try {
            for (int i = 0; i < strong.length; i++) strong[i] = new byte[BLOCK];
        } catch (OutOfMemoryError expected) {
            strong = null;
            System.out.println("left at the error: " + cache.stream().filter(soft -> !soft.refersTo(null)).count());
        }
    }
}
