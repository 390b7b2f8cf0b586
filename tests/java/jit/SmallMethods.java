import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Baseline code inlines small methods without a frame. Each is warmed up, and then meets what it has not seen. */
public class SmallMethods {
    static final int WARM = 1000;

    static class Cell {
        int count;
        int[] values = {1, 2, 3};
        Cell next;

        int count() { return count; }
        int at(int index) { return values[index]; }
        int nextAt(int index) { return next.at(index); }
        /** Starting it again after the write would count twice. */
        int countAndRead(int index) {
            count++;
            return values[index];
        }
        static int clamp(int value, int limit) {
            if (value > limit) value = limit;
            return value;
        }
    }

    static class Doubled extends Cell {
        @Override
        int count() { return 2 * count; }
    }

    public static void main(String[] args) {
        Cell cell = new Cell();
        cell.next = new Cell();
        surprise("a nested call throws", index -> cell.nextAt(index), 3);
        surprise("a write comes first", index -> cell.countAndRead(index), -1);
        System.out.println("count " + cell.count);
        surprise("a parameter is written", value -> Cell.clamp(value, 10) + value, 50);

        Cell[] cells = {cell, null, null};
        IntUnaryOperator count = index -> cells[index].count();
        surprise("a null receiver", count, 1);
        cells[2] = new Doubled();
        cells[2].count = 4;
        surprise("an override", count, 2);

        surprise("a sparse switch", SmallMethods::sparse, Integer.MIN_VALUE);
        surprise("a gap in a table", SmallMethods::sparse, 2);
        Object[] tasks = new Runnable[1];
        Object[] candidates = {new Thread(), "text"};
        surprise("a store fails", index -> (tasks[0] = candidates[index]) == null ? 0 : 1, 1);

        for (int length : new int[] {1, 9, 200_000}) compareTexts("a".repeat(length));
    }

    static int sparse(int key) {
        return switch (key) {
            case 0, 1, 3, 4, 5 -> key + 10;
            case Integer.MIN_VALUE, -1000, 1000, 100_000, Integer.MAX_VALUE -> 1;
            default -> -1;
        };
    }

    static void surprise(String name, IntUnaryOperator operation, int argument) {
        for (int round = 0; round < WARM; round++) operation.applyAsInt(0);
        try {
            System.out.println(name + ": " + operation.applyAsInt(argument));
        } catch (RuntimeException e) {
            System.out.println(name + ": " + e.getClass().getSimpleName() + " in " + e.getStackTrace()[0].getMethodName().replaceAll("\\$.*", ""));
        }
    }

    /** The VM has shortcuts for these, except on the longest texts. */
    static void compareTexts(String text) {
        String accented = text + "\u00e9";
        char[] wide = (accented + "\u20ac").toCharArray();
        System.out.println(accented.equals(text + "e") + " " + accented.compareTo(text + "e") + " " + text.compareTo(accented) + " "
                + accented.indexOf(0xe9) + " " + text.indexOf('b') + " " + accented.hashCode() + " " + new String(wide).hashCode() + " "
                + Arrays.mismatch(accented.toCharArray(), (text + "e").toCharArray()) + " " + Arrays.mismatch(wide, wide.clone()) + " "
                + accented.getBytes(java.nio.charset.StandardCharsets.UTF_8).length);
    }
}
