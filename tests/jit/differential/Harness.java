import java.util.Arrays;

/** What the generated programs share. Arguments: the first seed, and how many. Prints a checksum for each. */
public abstract class Harness {
    static final int ROUNDS = 200;

    static final class Cell {
        int i;
        long l;
        float f;
        double d;
        byte y;
        char h;
        short t;
        boolean z;
        Cell next;

        Cell(int i) {
            this(i, null);
        }

        Cell(int i, Cell next) {
            this.i = i;
            this.z = (i & 4) != 0;
            this.next = next;
        }

        synchronized int sum() {
            return i + bits(l) + bits(f) + bits(d) + y + h + t + (next == null ? 0 : next.i);
        }
    }

    static int[] ints;
    static long[] longs;
    static float[] floats;
    static double[] doubles;
    static byte[] bytes;
    static char[] chars;
    static short[] shorts;
    /** Storing a Cell here fails. */
    static Object[] objects = new String[2];
    static Object kept;
    static int total;

    private static long checksum;
    private static int fuel;

    abstract int round(int n);

    static int note(int value) {
        checksum = checksum * 1_000_003 + value;
        return value;
    }

    static void note(Throwable thrown) {
        note(thrown.getClass().getName().hashCode());
    }

    static boolean spend() {
        return --fuel > 0;
    }

    static int bits(long value) {
        return Long.hashCode(value);
    }

    static int bits(double value) {
        return Double.hashCode(value);
    }

    /** By name, so that verifying the caller does not load the class early. */
    static Object make(String name) {
        try {
            return Class.forName(name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static void reset() {
        ints = new int[16];
        longs = new long[17];
        floats = new float[17];
        doubles = new double[20];
        bytes = new byte[16];
        chars = new char[17];
        shorts = new short[32];
        kept = null;
        checksum = total = 0;
    }

    private static void noteMemory() {
        for (int hash : new int[] {Arrays.hashCode(ints), Arrays.hashCode(longs), Arrays.hashCode(floats), Arrays.hashCode(doubles),
                Arrays.hashCode(bytes), Arrays.hashCode(chars), Arrays.hashCode(shorts), total})
            note(hash);
    }

    public static void main(String[] args) {
        long first = Long.parseLong(args[0]);
        for (long seed = first; seed < first + Long.parseLong(args[1]); seed++) {
            reset();
            Harness program = (Harness) make("P" + seed);
            for (int n = 0; n < ROUNDS; n++) {
                fuel = 200;
                try {
                    note(program.round(n));
                } catch (RuntimeException | LinkageError thrown) {
                    note(thrown);
                }
                if (kept instanceof Cell cell) note(cell.sum());
                if (kept instanceof int[] array) note(Arrays.hashCode(array));
            }
            noteMemory();
            System.out.println("seed " + seed + ": " + checksum);
        }
    }
}
