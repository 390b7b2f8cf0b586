import java.lang.ref.WeakReference;
import java.util.SplittableRandom;

/**
 * Rewires a graph at random, and keeps a copy of its structure in arrays of numbers, which no collector can get wrong.
 * Fails if the two ever differ. The same arguments allocate the same objects.
 *
 * <p>Arguments: seed, thousands of nodes, MB of garbage, arrays of 256 KB to keep.
 */
public final class SeededHeap {
    private static final int LARGE_LONGS = 32 << 10;
    /** A node is replaced for each so many bytes of garbage. */
    private static final int GARBAGE_PER_STEP = 4096;

    private static final class Node {
        final int place;
        final long[] payload;
        Node partner;
        WeakReference<Node> self;

        Node(int place, long stamp, int length) {
            this.place = place;
            payload = new long[length];
            payload[0] = payload[length - 1] = stamp;
        }

        boolean has(long stamp) {
            return payload[0] == stamp && payload[payload.length - 1] == stamp;
        }
    }

    private final SplittableRandom random;
    private final Node[] nodes;
    private final long[] stamps;
    private final long[] partnerStamps;
    private final int[] hashes;
    private final int large;

    private SeededHeap(int seed, int count, int large) {
        random = new SplittableRandom(seed);
        nodes = new Node[count];
        stamps = new long[count];
        partnerStamps = new long[count];
        hashes = new int[count];
        this.large = large;
        for (int place = 0; place < count; place++) replace(place);
        for (int place = 0; place < count; place++) link(place, random.nextInt(large, count));
    }

    private void replace(int place) {
        // A replaced node may live on as a partner, but must not keep a chain alive.
        if (nodes[place] != null) nodes[place].partner = null;
        stamps[place] = random.nextLong();
        Node node = new Node(place, stamps[place], place < large ? LARGE_LONGS : random.nextInt(1, 24));
        if (place % 16 == 0) node.self = new WeakReference<>(node);
        if (place % 8 == 0) hashes[place] = System.identityHashCode(node);
        nodes[place] = node;
    }

    private void link(int from, int to) {
        nodes[from].partner = nodes[to];
        partnerStamps[from] = stamps[to];
    }

    private void step(int number) {
        int place = number % 512 == 0 && large > 0 ? random.nextInt(large) : random.nextInt(large, nodes.length);
        verify(place);
        replace(place);
        link(place, random.nextInt(large, nodes.length));
        // An old object now holds a new one.
        if (place >= large) link(random.nextInt(nodes.length), place);
        Bench.sink = new byte[GARBAGE_PER_STEP];
    }

    private void verify(int place) {
        Node node = nodes[place];
        Bench.check(node.place == place && node.has(stamps[place]), "a node is damaged");
        Node partner = node.partner;
        Bench.check(partner.has(partnerStamps[place]), "a partner is damaged");
        Bench.check((partner == nodes[partner.place]) == partner.has(stamps[partner.place]), "a node has two copies");
        Bench.check(node.self == null || node.self.get() == node, "a weak reference to a live node is wrong");
        Bench.check(place % 8 != 0 || hashes[place] == System.identityHashCode(node), "a hash code has changed");
    }

    public static void main(String[] args) {
        SeededHeap heap = new SeededHeap(
                Bench.argument(args, 0, 1), 1000 * Bench.argument(args, 1, 20), Bench.argument(args, 3, 0));
        long steps = ((long) Bench.argument(args, 2, 100) << 20) / GARBAGE_PER_STEP;
        for (int number = 0; number < steps; number++) heap.step(number);

        WeakReference<Object> dead = new WeakReference<>(new Object());
        System.gc();
        Bench.check(dead.get() == null, "a weak reference to a dead object was not cleared");
        long checksum = 0;
        for (int place = 0; place < heap.nodes.length; place++) {
            heap.verify(place);
            checksum = 31 * checksum + heap.nodes[place].payload[0];
        }
        System.out.println("checksum " + checksum);
    }
}
