import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * How a major collection scales. Builds a graph, and collects it several times while the program waits.
 * Arguments: the live megabytes (100), and the number of collections (5). Add -Xlog:gc+phases for marking and pauses.
 */
public class LiveHeap {
    static final class Node {
        Node left, right, other;
        long payload;
    }

    static final int NODE_BYTES = 40;

    public static void main(String[] args) {
        Node root = graph((1 << 20) / NODE_BYTES * Bench.argument(args, 0, 100));
        System.gc();
        double[] millis = new double[Bench.argument(args, 1, 5)];
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            System.gc();
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        Bench.metric("major_ms", millis[millis.length / 2]);
        System.out.println("checksum " + sum(root));
    }

    /** A tree, in which each node also refers to one that was made shortly before it. */
    static Node graph(int count) {
        SplittableRandom random = new SplittableRandom(1);
        Node[] nodes = new Node[count];
        for (int i = count - 1; i >= 0; i--) {
            Node node = nodes[i] = new Node();
            node.payload = i;
            if (2L * i + 2 < count) {
                node.left = nodes[2 * i + 1];
                node.right = nodes[2 * i + 2];
            }
            node.other = nodes[Math.min(count - 1, i + random.nextInt(10_000))];
        }
        return nodes[0];
    }

    static long sum(Node node) {
        return node == null ? 0 : node.other.payload + sum(node.left) + sum(node.right);
    }
}
