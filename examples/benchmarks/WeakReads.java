import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.function.ToLongFunction;

/** What a compiled read of a weak field costs beside a strong one, while no collection runs. */
public class WeakReads {
    record Target(int value) {}

    static final class Both {
        Target strong;
        @minivm.weak Target weak;
    }

    static final int HOLDERS = 1000, PASSES = 20_000, ROUNDS = 15;

    public static void main(String[] args) {
        Both[] holders = new Both[HOLDERS];
        Arrays.setAll(holders, i -> {
            Both holder = new Both();
            holder.weak = holder.strong = new Target(i);
            return holder;
        });
        long strong = Long.MAX_VALUE, weak = Long.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            strong = Math.min(strong, nanosFor(WeakReads::sumStrong, holders));
            weak = Math.min(weak, nanosFor(WeakReads::sumWeak, holders));
        }
        Reference.reachabilityFence(holders);
        System.out.println("checksum " + sumWeak(holders));
        Bench.metric("strong_ps", strong * 1e3 / HOLDERS / PASSES);
        Bench.metric("weak_ps", weak * 1e3 / HOLDERS / PASSES);
    }

    static long nanosFor(ToLongFunction<Both[]> sum, Both[] holders) {
        long start = System.nanoTime(), total = 0;
        for (int pass = 0; pass < PASSES; pass++) total += sum.applyAsLong(holders);
        Bench.check(total == (long) PASSES * HOLDERS * (HOLDERS - 1) / 2, "a read went wrong");
        return System.nanoTime() - start;
    }

    static long sumStrong(Both[] holders) {
        long sum = 0;
        for (Both holder : holders) sum += holder.strong.value;
        return sum;
    }

    static long sumWeak(Both[] holders) {
        long sum = 0;
        for (Both holder : holders) sum += holder.weak.value;
        return sum;
    }
}
