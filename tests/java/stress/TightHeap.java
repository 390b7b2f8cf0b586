// flags: -Xmx128m
// args: 1 92
import static common.Stress.*;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Keeps most of the heap live in arrays of mixed sizes and replaces them at random, so every region is
 * mostly live and little room is left to copy into. Then frees every other array and asks for one big one.
 * The optional second argument is the occupancy in percent.
 */
public class TightHeap {
    static final long HEAP = 128L << 20;
    static final int OVERHEAD = 24;

    public static void main(String[] args) throws Exception {
        long budget = HEAP * argument(args, 1, 85) / 100;
        int count = 0;
        for (long used = 0; used < budget; count++) used += sizeOf(count) + OVERHEAD;
        byte[][] slots = new byte[count][];
        for (int i = 0; i < count; i++) slots[i] = filled(i);
        System.out.println("filled");

        int steps = scaled(args, 40_000);
        parallel(2, id -> {
            SplittableRandom random = new SplittableRandom(id);
            for (int step = 0; step < steps; step++) {
                int slot = random.nextInt(slots.length / 2) * 2 + id;
                verify(slots[slot], slot);
                slots[slot] = null;
                slots[slot] = filled(slot);
            }
        });
        for (int i = 0; i < count; i++) verify(slots[i], i);
        System.out.println("replaced");

        for (int i = 0; i < count; i += 2) slots[i] = null;
        byte[] big = new byte[(int) (HEAP / 4)];
        Arrays.fill(big, (byte) -1);
        for (int i = 1; i < count; i += 2) verify(slots[i], i);
        check(big[big.length - 1] == -1, "big array damaged");
        System.out.println("compacted");
    }

    static int sizeOf(int slot) {
        long dice = mix(slot) >>> 1;
        return 8 * (int) (dice % 50 == 0 ? 1024 + dice / 50 % 4096 : 2 + dice / 50 % 256);
    }

    static byte[] filled(int slot) {
        byte[] array = new byte[sizeOf(slot)];
        Arrays.fill(array, (byte) slot);
        return array;
    }

    static void verify(byte[] array, int slot) {
        check(array.length == sizeOf(slot), "wrong length");
        for (int i = array.length - 1; i >= 0; i -= 15) check(array[i] == (byte) slot, "array damaged");
    }

    static int argument(String[] args, int index, int fallback) {
        return args.length > index ? Integer.parseInt(args[index]) : fallback;
    }
}
