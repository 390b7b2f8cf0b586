import java.util.Arrays;

/** System.arraycopy in compiled code, where one or both array types are known. */
public class Copies {
    static String copy(long[] from, int fromIndex, Object to, int toIndex, int count) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            return "";
        } catch (RuntimeException thrown) {
            return thrown.getClass().getSimpleName();
        }
    }

    static void shift(byte[] bytes, int from, int to) { System.arraycopy(bytes, from, bytes, to, bytes.length - 3); }

    public static void main(String[] args) {
        int[] numbers = {0, 1, 4, 5, -1, Integer.MAX_VALUE, Integer.MIN_VALUE};
        for (int round = 0; round < 12; round++) {
            long digest = 0;
            for (int i = 0; i < 7 * 7 * 7 * 5; i++) {
                long[] from = {1, 2, 3, 4, 5}, other = new long[5];
                Object[] targets = {from, other, new double[5], "text", null};
                digest = digest * 31 + copy(i % 97 == 0 ? null : from, numbers[i % 7], targets[i / 343], numbers[i / 7 % 7], numbers[i / 49 % 7]).length();
                digest += Arrays.hashCode(from) + Arrays.hashCode(other);
            }
            if (round % 11 == 0) System.out.println(digest);
        }

        byte[] small = {1, 2, 3, 4, 5, 6, 7, 8}, large = new byte[100_000];
        for (int i = 0; i < 30_000; i++) {
            small[i % 8] += (byte) i;
            shift(small, i % 4, i / 4 % 4);
        }
        for (int i = 0; i < large.length; i++) large[i] = (byte) (i % 251);
        shift(large, 0, 3);
        System.out.println(Arrays.toString(small) + " " + Arrays.hashCode(large));
    }
}
