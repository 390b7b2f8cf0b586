import java.util.Random;
import java.util.function.LongUnaryOperator;

/** An interface call that sees six classes. */
public class ManyReceivers {
    public static void main(String[] args) throws Exception {
        LongUnaryOperator[] kinds = {x -> x + 1, x -> x * 3, x -> x ^ 5, x -> x >>> 1, x -> x - 7, x -> ~x};
        LongUnaryOperator[] steps = new Random(1).ints(64, 0, 6).mapToObj(i -> kinds[i]).toArray(LongUnaryOperator[]::new);
        Bench.measureBrief(() -> {
            long sum = 0;
            for (int i = 0; i < 3_000_000; i++) sum = steps[i & 63].applyAsLong(sum);
            return sum;
        });
    }
}
