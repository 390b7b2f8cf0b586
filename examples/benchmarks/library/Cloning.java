
/** Clones of small arrays and objects. */
public class Cloning {
    static final class Board implements Cloneable {
        int[] cells = new int[16];
        String name = "board";

        Board copy() throws CloneNotSupportedException {
            Board copy = (Board) clone();
            copy.cells = cells.clone();
            return copy;
        }
    }

    public static void main(String[] args) throws Exception {
        Bench.measureBrief(() -> {
            long sum = 0;
            Board board = new Board();
            for (int i = 0; i < 500_000; i++) {
                board = board.copy();
                sum += board.cells[i & 15]++;
            }
            return sum;
        });
    }
}
