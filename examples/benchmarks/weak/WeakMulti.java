import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The multi-object benchmark of Hammarberg's thesis: one holder per object, and the objects die in five rounds of 20%.
 * Argument: objects (1,000,000; the thesis used 2,000,000).
 */
public class WeakMulti {
    record Payload(int id, byte[] bytes) {}

    static final int ROUNDS = 5;

    public static void main(String[] args) {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        SplittableRandom random = new SplittableRandom(Holder.SEED);
        Payload[] strong = new Payload[count];
        Holder[] holders = new Holder[count];
        Arrays.setAll(strong, i -> new Payload(i, new byte[random.nextInt(509, 1098)]));
        Arrays.setAll(holders, i -> Holder.of(strong[i]));
        Holder.shuffle(strong, random);
        Holder.shuffle(holders, random);
        Holder.reportHeap();

        double total = 0;
        for (int round = 1; round <= ROUNDS; round++) {
            Arrays.fill(strong, 0, (int) ((long) count * round / ROUNDS), null);
            total += Holder.collect();
        }
        Holder.metric("gc_ms", total / ROUNDS);
        System.out.println("left after release: " + (count - Holder.countCleared(holders)));
    }
}
