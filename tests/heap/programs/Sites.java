/**
 * Usage: Sites MB [collect]. Allocates that much in rounds of 4 KB, at three sites with known shares and lifetimes. A fourth
 * adds an array of 8 MB for each 64 MB.
 */
public class Sites {
    record Pair(long first, long second, long third) {}

    static final Object[] RING = new Object[8192];
    static volatile Object sink;

    /** 3 KB, which dies at once. */
    static void brief() {
        for (int i = 0; i < 96; i++) sink = new Pair(i, i, i);
    }

    /** 512 bytes, which live for 32 MB of rounds and the arrays between. */
    static void middling(int round) {
        RING[round % RING.length] = new long[62];
    }

    /** 512 bytes, which live to the end. */
    static Object lasting(Object earlier) {
        Object[] link = new Object[62];
        link[0] = earlier;
        return link;
    }

    static void large() {
        sink = new byte[8 << 20];
    }

    public static void main(String[] args) {
        Object all = null;
        for (int round = 0; round < Integer.parseInt(args[0]) << 8; round++) {
            brief();
            middling(round);
            all = lasting(all);
            if (round % (64 << 8) == 0) large();
            // So that the ages do not depend on when the policy collects.
            if (args.length > 1 && round % (8 << 8) == 0) System.gc();
        }
        sink = all;
    }
}
