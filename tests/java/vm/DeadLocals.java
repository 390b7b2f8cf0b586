import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** A variable that will not be read again keeps nothing alive. */
// minivm only: stock java's interpreter keeps what a caller has passed
public class DeadLocals {
    static WeakReference<Object> watched;

    static Object watch() {
        Object object = new int[100];
        watched = new WeakReference<>(object);
        return object;
    }

    static boolean isCollected() {
        System.gc();
        return watched.refersTo(null);
    }

    static boolean afterLastUse() {
        Object local = watch();
        local.hashCode();
        return isCollected();
    }

    static boolean overwritten(Object argument) {
        argument = "other";
        return isCollected() && argument != null;
    }

    static boolean unusedSixth(int a, long b, float c, double d, int e, Object sixth) { return isCollected(); }

    static boolean usedLater() {
        Object local = watch();
        boolean collected = isCollected();
        Reference.reachabilityFence(local);
        return collected;
    }

    static boolean usedByHandler() {
        Object local = watch();
        try {
            return isCollected();
        } catch (RuntimeException e) {
            return local == null;
        }
    }

    static boolean lockedOnly() {
        synchronized (watch()) {
            return isCollected();
        }
    }

    public static void main(String[] args) {
        System.out.println("after its last use: " + afterLastUse());
        System.out.println("overwritten argument: " + overwritten(watch()));
        System.out.println("unused sixth argument: " + unusedSixth(1, 2, 3, 4, 5, watch()));
        System.out.println("used later: " + usedLater());
        System.out.println("used by a handler: " + usedByHandler());
        System.out.println("locked: " + lockedOnly());
    }
}
