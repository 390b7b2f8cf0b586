// minivm only: HotSpot's collectors waste more
// flags: -Xmx128m
import static common.Stress.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Sizes that fit pages badly, a buffer that keeps growing, and a heap that cannot be helped. */
public class AwkwardSizes {
    static final int HEAP = 128 << 20, PAGE = 2 << 20;
    /** For the class library's own objects, and the pages that the collector copies into. */
    static final int SPARE = 6 * PAGE;

    static long bytesThatFit(int size) {
        List<byte[]> arrays = new ArrayList<>(HEAP / size);
        try {
            while (true) arrays.add(new byte[size]);
        } catch (OutOfMemoryError full) {
            return (long) arrays.size() * size;
        }
    }

    public static void main(String[] args) {
        for (int size : new int[] {PAGE / 10 + 1, PAGE / 9 + 1, PAGE / 8 - 8, PAGE / 8 + 1, PAGE / 2 + 1, PAGE + 1, 2 * PAGE + 1})
            check(bytesThatFit(size) >= (HEAP - SPARE) / 8 * 7, "arrays of " + size + " bytes waste too much");
        System.out.println("little is wasted");

        byte[] buffer = new byte[1000];
        while (buffer.length < HEAP * 0.4) buffer = Arrays.copyOf(buffer, buffer.length + buffer.length / 10);
        System.out.println("the buffer found room");
    }
}
