import java.util.SplittableRandom;

/**
 * The single-object benchmark of Hammarberg's thesis: shuffled holders share one target, which then dies.
 * Argument: holders (5,000,000; the thesis used 20,000,000).
 */
public class WeakSingle {
    static Object target = new byte[1024];

    public static void main(String[] args) {
        Holder[] holders = new Holder[args.length > 0 ? Integer.parseInt(args[0]) : 5_000_000];
        for (int i = 0; i < holders.length; i++) holders[i] = Holder.of(target);
        Holder.shuffle(holders, new SplittableRandom(Holder.SEED));
        Holder.reportHeap();

        target = null;
        Holder.metric("gc_ms", Holder.collect());
        System.out.println("left after release: " + (holders.length - Holder.countCleared(holders)));
    }
}
