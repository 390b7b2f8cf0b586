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

    // Each of these three lets a new object escape only if `when` is zero.

    static int publish(int value, int when) {
        Cell cell = new Cell(value);
        cell.y = (byte) value;
        cell.d = value / 3.0;
        if (when != 0) return cell.i + cell.y;
        kept = cell;
        cell.t++;
        return kept == cell ? cell.t : -1;
    }

    static int publishInner(int value, int when) {
        int[] inner = {value, when};
        Object[] outer = {inner, null};
        for (int i = 0; i < (value & 3); i++) inner[1] += i;
        if (when == 0) kept = outer[0];
        return when == 0 ? 1 : inner[1];
    }

    static int publishOrSum(int value, int when) {
        Cell cell = new Cell(value, new Cell(~value));
        if (when == 0) {
            kept = cell;
            cell.next.i /= value | 1;
            return 0;
        }
        return cell.i ^ cell.next.i;
    }

    /** The box is alive where a guard may fail, and small ones must be those of the cache. */
    static int unbox(int value, int when) {
        Long box = (long) (value % 200);
        ints[1] += 100 / (when + 1);
        return when == 0 && box == Long.valueOf(value % 200) ? -1 : box.intValue();
    }

    /** Reads again what a store in between may or may not have changed. */
    static int reload(int value, int when) {
        int before = ints[value & 3] + shorts[2];
        ints[when & 3] = value;
        if (when == 1) shorts[value & 3] = (short) before;
        return before - ints[value & 3] + shorts[2] + ints[when & 3];
    }

    static int classify(int value, int when) {
        Object object = when == 0 ? "text" : when == 1 ? ints : when == 2 ? null : Integer.valueOf(value);
        return (object instanceof Comparable ? 1 : 0) + (object instanceof CharSequence ? 2 : 0) + (object instanceof Cloneable ? 4 : 0);
    }

    static boolean isSmall(int a, int b) {
        return (a & 7) < 3 || (b & 3) == 1;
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
