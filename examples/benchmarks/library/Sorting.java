import java.util.*;

/** Sorts of random ints. */
public class Sorting {
    public static void main(String[] args) throws Exception {
        int[] input = new Random(1).ints(200_000).toArray();
        Bench.measureBrief(() -> {
            long sum = 0;
            int[] copy = input.clone();
            Arrays.sort(copy);
            sum += copy[1000] + copy[150_000];
            return sum;
        });
    }
}
