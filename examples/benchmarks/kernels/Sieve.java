import java.util.Arrays;

/** Primitive array loops: a prime sieve, prefix sums and a reduction that can be vectorised. */
public class Sieve {
    static final int LIMIT = 200_000;

    public static void main(String[] args) {
        int rounds = Bench.scaled(args, 700);
        Bench.measure(() -> {
            boolean[] composite = new boolean[LIMIT];
            int[] primesUpTo = new int[LIMIT];
            long checksum = 0;
            for (int round = 0; round < rounds; round++) checksum = checksum * 31 + sieve(composite, primesUpTo, round);
            return checksum;
        });
    }

    static int sieve(boolean[] composite, int[] primesUpTo, int salt) {
        Arrays.fill(composite, false);
        for (int i = 2; i * i < composite.length; i++) {
            if (composite[i]) continue;
            for (int j = i * i; j < composite.length; j += i) composite[j] = true;
        }
        for (int i = 2; i < composite.length; i++) primesUpTo[i] = primesUpTo[i - 1] + (composite[i] ? 0 : 1);
        int sum = 0;
        for (int count : primesUpTo) sum += count * 7 ^ salt;
        return sum;
    }
}
