import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** In a method that runs once, a variable keeps its object alive until something overwrites it. */
public class HeldLocals {
    static WeakReference<Object> watched;

    static class Watched {
        Watched() {
            watched = new WeakReference<>(this);
            System.gc();
        }
    }

    static Object watch() { return new Watched(); }

    static boolean isCollected() {
        System.gc();
        return watched.refersTo(null);
    }

    static boolean neverUsed() {
        Object local = new Watched();
        return isCollected();
    }

    static boolean copied(Object argument) {
        Object copy = argument;
        argument = null;
        return isCollected();
    }

    static boolean overwritten(Object argument) {
        argument = "other";
        return isCollected() && argument != null;
    }

    static boolean unusedSixth(int a, long b, float c, double d, int e, Object sixth) { return isCollected(); }

    static boolean outOfScope() {
        {
            Object local = watch();
        }
        return isCollected();
    }

    static boolean slotTakenByLong() {
        {
            int first = 0;
            Object second = watch();
        }
        long both = 0;
        return isCollected();
    }

    static boolean setOnOnePath(boolean sets) {
        if (sets) {
            Object local = watch();
        }
        return isCollected();
    }

    static boolean inHandler() {
        Object local = watch();
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            return isCollected();
        }
    }

    static boolean onlyAnOperand() {
        Reference.reachabilityFence(watch());
        return isCollected();
    }

    static boolean lockedOnly() {
        synchronized (watch()) {
            return isCollected();
        }
    }

    public static void main(String[] args) {
        System.out.println("never used: " + neverUsed());
        System.out.println("copied: " + copied(watch()));
        System.out.println("overwritten argument: " + overwritten(watch()));
        System.out.println("unused sixth argument: " + unusedSixth(1, 2, 3, 4, 5, watch()));
        System.out.println("out of scope: " + outOfScope());
        System.out.println("slot taken by a long: " + slotTakenByLong());
        System.out.println("set on one path: " + setOnOnePath(true));
        System.out.println("in a handler: " + inHandler());
        System.out.println("only an operand: " + onlyAnOperand());
        System.out.println("locked: " + lockedOnly());
    }
}
