
/** Short-lived arrays of two dimensions. */
public class Grids {
    public static void main(String[] args) throws Exception {
        Bench.measureBrief(() -> {
            long sum = 0;
            for (int i = 0; i < 200_000; i++) {
                int[][] grid = new int[3 + (i & 1)][4];
                grid[i % 3][i & 3] = i;
                Bench.sink = grid;
                sum += grid[1][1];
            }
            return sum;
        });
    }
}
