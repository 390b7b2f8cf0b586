import java.io.IOException;

/** Allocation throughput: short-lived trees of many depths beside one long-lived tree. Argument: depth (20). */
public class BinaryTrees {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    public static void main(String[] args) throws IOException {
        int maxDepth = Bench.argument(args, 0, 20);
        long begin = System.nanoTime();
        long nodes = Tree.of(maxDepth + 1).size();
        Tree longLived = Tree.of(maxDepth);
        for (int depth = 4; depth <= maxDepth; depth += 2) {
            int trees = 1 << (maxDepth - depth + 4);
            for (int i = 0; i < trees; i++) {
                int size = Tree.of(depth).size();
                Bench.check(size == (2 << depth) - 1, "tree damaged");
                nodes += size;
            }
        }
        nodes += longLived.size();
        double millis = (System.nanoTime() - begin) / 1e6;
        System.out.println("checksum " + nodes);
        Bench.metric("total_ms", millis);
        Bench.metric("million_nodes_per_s", nodes / millis / 1e3);
        Bench.metric("rss_peak_mb", Bench.statusMegabytes("VmHWM"));
    }
}
