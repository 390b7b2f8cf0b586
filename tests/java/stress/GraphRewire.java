// flags: -Xmx128m
import static common.Stress.*;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Threads cut, splice, reverse and copy chains of nodes while the collector marks and moves them.
 * For a moment each tail is held only by a local variable. No node may be lost, duplicated or damaged.
 */
public class GraphRewire {
    static final int CHAINS = 16_384, LENGTH = 16;

    /** Immutable, shared between threads through racy reads. */
    record Leaf(long value, long seal) {
        Leaf(long value) {
            this(value, mix(value));
        }
    }

    static final class Node {
        final int id;
        final long[] seal;
        final Node self = this;
        Node next;
        Leaf leaf;

        Node(int id, Node next, Leaf leaf) {
            this.id = id;
            this.seal = new long[1 + id % 7];
            this.seal[id % 7] = mix(id);
            this.next = next;
            this.leaf = leaf;
        }

        void verify() {
            check(self == this, "two copies of one node are visible");
            check(seal[id % 7] == mix(id), "node damaged");
            check(leaf.seal == mix(leaf.value), "leaf damaged");
        }
    }

    static final AtomicReferenceArray<Node> chains = new AtomicReferenceArray<>(CHAINS);
    static final Leaf[] sharedLeaves = new Leaf[1024];

    public static void main(String[] args) throws Exception {
        Arrays.setAll(sharedLeaves, Leaf::new);
        for (int id = 0; id < CHAINS * LENGTH; id++) {
            chains.set(id % CHAINS, new Node(id, chains.get(id % CHAINS), sharedLeaves[id % 1024]));
        }
        collectInBackground(200);
        int steps = scaled(args, 100_000);
        parallel(4, id -> {
            SplittableRandom random = new SplittableRandom(id);
            for (int i = 0; i < steps; i++) step(random);
        });

        boolean[] seen = new boolean[CHAINS * LENGTH];
        long count = 0, checksum = 0;
        for (int i = 0; i < CHAINS; i++) {
            for (Node node = chains.get(i); node != null; node = node.next) {
                node.verify();
                check(!seen[node.id], "node reachable twice");
                seen[node.id] = true;
                count++;
                checksum += node.seal[node.id % 7];
            }
        }
        check(count == seen.length, "nodes lost");
        System.out.println("nodes " + count + " checksum " + checksum);
    }

    static void step(SplittableRandom random) {
        int i = random.nextInt(CHAINS), j = random.nextInt(CHAINS);
        Node a = chains.getAndSet(i, null);
        if (a == null) return;
        Node b = chains.getAndSet(j, null);
        if (b != null) {
            swapTails(a, b, random.nextInt(LENGTH - 1));
            chains.set(j, reverseAndRenew(b, random));
        }
        chains.set(i, a);
    }

    static void swapTails(Node a, Node b, int depth) {
        for (; depth > 0; depth--) {
            a = a.next;
            b = b.next;
        }
        Node tailA = a.next, tailB = b.next;
        a.next = null;
        b.next = null;
        churn(1);
        a.next = tailB;
        b.next = tailA;
    }

    static Node reverseAndRenew(Node node, SplittableRandom random) {
        Node reversed = null;
        while (node != null) {
            node.verify();
            Node rest = node.next;
            int dice = random.nextInt(8), slot = random.nextInt(sharedLeaves.length);
            if (dice == 0) node = new Node(node.id, null, sharedLeaves[slot]);
            if (dice == 1) sharedLeaves[slot] = node.leaf = new Leaf(random.nextLong());
            node.next = reversed;
            reversed = node;
            node = rest;
        }
        return reversed;
    }
}
