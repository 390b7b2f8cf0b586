// flags: -XX:-OmitStackTraceInFastThrow
import java.util.Arrays;
import java.util.function.IntSupplier;

/** Loops that are entered while they run, and loops whose checks are made before they start. */
public class Loops {
    public static void main(String[] args) {
        System.out.println("nested " + nested(150));
        System.out.println("phases " + phases(200_000));

        int[] hundred = new int[100];
        for (int i = 0; i < 10_000; i++) {
            rise(hundred, 0, 99, 1);
            fall(hundred, 99, 0);
            stride(hundred, 0, 100);
            sumIfAny(hundred, 100);
        }
        attempt("past the end", hundred, () -> rise(hundred, 95, 100, 1));
        attempt("before the start", hundred, () -> fall(hundred, 3, -2));
        attempt("wrapped offset", hundred, () -> rise(hundred, Integer.MIN_VALUE, Integer.MIN_VALUE + 3, Integer.MIN_VALUE));
        attempt("wrapped counter", hundred, () -> stride(hundred, 98, Integer.MAX_VALUE));
        attempt("no iterations", hundred, () -> rise(hundred, 500, 400, 0));
        attempt("unused null", hundred, () -> sumIfAny(null, 0));
    }

    static void attempt(String name, int[] array, IntSupplier loop) {
        Arrays.fill(array, 0);
        String outcome;
        try {
            outcome = "gave " + loop.getAsInt();
        } catch (ArrayIndexOutOfBoundsException thrown) {
            outcome = thrown.getMessage();
        }
        System.out.println(name + ": " + outcome + ", wrote " + Arrays.stream(array).sum());
    }

    static int rise(int[] array, int from, int to, int offset) {
        for (int i = from; i < to; i++) array[i + offset]++;
        return to;
    }

    static int fall(int[] array, int from, int to) {
        for (int i = from; i >= to; i--) array[i]++;
        return to;
    }

    static int stride(int[] array, int from, int to) {
        for (int i = from; i < to; i += 1 << 30) array[i]++;
        return to;
    }

    static int sumIfAny(int[] array, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += array[i];
        return sum;
    }

    /** Seen from inside its innermost loop, the others have two ways in. */
    static String nested(int size) {
        long whole = 1;
        double real = 0;
        float small = 0;
        int[] counts = new int[7];
        int i = 0;
        do {
            int j = 0;
            do {
                if (j % 5 != 4) {
                    for (int k = 0; k < size; k++) {
                        whole = whole * 31 + (i ^ j ^ k);
                        counts[k % 7]++;
                    }
                }
                real += whole % 1000 * 0.125;
            } while (++j < size);
            small += i * 0.5f;
        } while (++i < size);
        return whole + " " + real + " " + small + " " + Arrays.toString(counts);
    }

    /** Each phase takes a path that the code compiled for the last one left out. */
    static long phases(int length) {
        Object lock = new Object();
        long sum = 0;
        synchronized (lock) {
            for (int i = 0; i < 4 * length; i++) {
                if (i < length) sum += i;
                else if (i < 2 * length) sum ^= Integer.rotateLeft(i, 5);
                else if (i < 3 * length) sum += new int[i & 3].length;
                else sum -= Long.bitCount(sum);
            }
            return Thread.holdsLock(lock) ? sum : 0;
        }
    }
}
