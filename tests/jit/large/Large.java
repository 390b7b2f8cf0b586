import java.util.HashMap;
import java.util.Map;

/** What the large methods share. Arguments: the first seed, and how many. Runs each, and prints its checksum. */
public abstract class Large {
    private static final int CALLS = 300;
    private static final IllegalStateException FAILURE = new IllegalStateException();
    static final Map<Integer, Integer> TABLE = new HashMap<>(Map.of(1, 2, 17, 5, 200, 9));

    static class Link {
        int value;
        Link next;
        Object other;

        Link(int value, Link next) {
            this.value = value;
            this.next = next;
        }

        int step(int x) {
            return value + x;
        }
    }

    interface Marked {}

    static final class Odd extends Link {
        Odd(int value, Link next) {
            super(value, next);
        }

        @Override
        int step(int x) {
            return value ^ x;
        }
    }

    static final class Even extends Link implements Marked {
        Even(int value, Link next) {
            super(value, next);
        }

        @Override
        int step(int x) {
            return value - x;
        }
    }

    abstract int run(int n, int[] data, Link link);

    static int mix(Link link, int x) {
        return (x & 1) == 0 ? link.next.value : x * link.value + 1;
    }

    static void fail(int x) {
        if ((x & 15) == 3) throw FAILURE;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        long first = Long.parseLong(args[0]);
        for (long seed = first; seed < first + Long.parseLong(args[1]); seed++) {
            Large program = (Large) Class.forName("L" + seed).getDeclaredConstructor().newInstance();
            Link last = new Link(1, null);
            Link ring = last.next = new Odd(2, new Even(3, last));
            int[] data = new int[64];
            long checksum = 0;
            for (int n = 0; n < CALLS; n++) checksum = checksum * 31 + program.run(n * 0x9E3779B1, data, ring = ring.next);
            System.out.println("seed " + seed + ": " + checksum);
        }
    }
}
