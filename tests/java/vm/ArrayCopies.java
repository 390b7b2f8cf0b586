import java.util.Arrays;

/** System.arraycopy's messages, and copies long enough to be done in pieces. */
public class ArrayCopies {
    static void copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            System.out.println("copied");
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        for (Object array : new Object[] {new long[3], new String[3]}) {
            copy(array, -1, array, 0, 1);
            copy(array, 0, array, -2, 1);
            copy(array, 0, array, 0, -3);
            copy(array, 3, array, 0, 1);
            copy(array, 0, array, 2, 2);
            copy(array, 3, array, 3, 0);
            copy(array, 4, array, 0, 0);
            copy(array, 0, "text", 0, 0);
            copy("text", 0, array, 0, 0);
            copy(array, 0, new byte[3], 0, 0);
            copy(array, 0, new int[3][], 0, 3);
            copy(null, 0, array, 0, 0);
        }
        copy(new String[] {"a"}, 0, new Integer[1], 0, 1);
        copy(new Object[] {"a"}, 0, new Integer[1], 0, 1);

        for (int shift : new int[] {1, -1, 20_000, -20_000}) {
            int[] numbers = new int[100_000];
            Arrays.setAll(numbers, i -> i);
            Object[] boxes = Arrays.stream(numbers).boxed().toArray();
            int from = Math.max(-shift, 0), to = Math.max(shift, 0), count = numbers.length - Math.abs(shift);
            System.arraycopy(numbers, from, numbers, to, count);
            System.arraycopy(boxes, from, boxes, to, count);
            System.out.println(Arrays.hashCode(numbers) + " " + Arrays.hashCode(boxes.clone()));
        }
    }
}
