// flags: -XX:-OmitStackTraceInFastThrow
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** The first exception in compiled code deoptimises it, and later ones are compiled. Both must look the same. */
public class HotExceptions {
    static final int WARM = 20_000;

    static class Node {
        int value = 1;
        final Object[] names = new String[1];
    }

    static class Custom extends Exception {
        private static final long serialVersionUID = 1;

        Custom() { super("custom"); }
    }

    static int finallies;

    static int fail(int kind, boolean really, Node node) throws Custom {
        int bad = really ? -1 : 0;
        switch (kind) {
            case 0: return pick(really, node).value;
            case 1: return node.names[bad] == null ? 0 : 1;
            case 2: return 10 / (bad + 1);
            case 3: return ((String) (really ? (Object) 1 : "")).length();
            case 4: node.names[0] = really ? (Object) 1 : null; return 0;
            case 5: return new int[bad].length;
            case 6: return new int[1][bad].length;
            default: if (really) throw new Custom(); return 0;
        }
    }

    static Node pick(boolean none, Node node) { return none ? null : node; }

    static int locked(int kind, boolean really, Node node) throws Custom {
        synchronized (node) {
            try {
                return fail(kind, really, node);
            } catch (IllegalStateException unrelated) {
                return -1;
            } finally {
                finallies++;
            }
        }
    }

    static String attempt(int kind, boolean really, Node node) {
        try {
            locked(kind, really, node);
            return "fine";
        } catch (Custom | RuntimeException thrown) {
            return thrown + " " + Arrays.toString(Arrays.copyOf(thrown.getStackTrace(), 3));
        }
    }

    static int depth;

    static void recurse() {
        depth++;
        recurse();
    }

    public static void main(String[] args) {
        Node node = new Node();
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int i = 0; i < 3 * WARM; i++) outcomes.merge(attempt(i % 8, i > WARM && i % 101 == 0, node), 1, Integer::sum);
        outcomes.forEach((outcome, count) -> System.out.println(count + " " + outcome));
        System.out.println("finallies " + finallies + ", still locked " + Thread.holdsLock(node));

        int overflows = 0;
        for (int i = 0; i < 20; i++) {
            try {
                recurse();
            } catch (StackOverflowError expected) {
                overflows++;
            }
        }
        System.out.println("overflows " + overflows);
    }
}
