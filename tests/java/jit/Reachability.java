// minivm only: stock java may keep dead references until its own compiler has run
// flags: -Xcomp -XX:CompileThreshold=2000 -XX:-StressDeopt
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** A compiled frame keeps alive what it will still use, and nothing else. */
public class Reachability {
    static final int WARM = 30_000;
    static final Runnable[] ACTIONS = {() -> {}, () -> {}, () -> {}, System::gc};
    static WeakReference<Object> watched;

    static Object watch() {
        Object object = new int[] {42};
        watched = new WeakReference<>(object);
        return object;
    }

    static boolean survives(Runnable action) {
        action.run();
        return !watched.refersTo(null);
    }

    static boolean deadLocal(Runnable action) {
        Object local = watch();
        return local != null && survives(action);
    }

    static boolean overwritten(Object argument, Runnable action) {
        argument = action;
        return survives((Runnable) argument);
    }

    static boolean usedLater(Runnable action) {
        int[] local = (int[]) watch();
        return survives(action) && local[0] == 42;
    }

    static boolean fenced(Runnable action) {
        Object local = watch();
        try {
            return survives(action);
        } finally {
            Reference.reachabilityFence(local);
        }
    }

    static boolean comparedEarlier(Runnable action) {
        watch();
        boolean wasCleared = watched.refersTo(null);
        boolean survives = survives(action);
        return !wasCleared && survives;
    }

    static int survivors(Runnable action) {
        return bit(deadLocal(action), 0) | bit(overwritten(watch(), action), 1) | bit(usedLater(action), 2) | bit(fenced(action), 3)
                | bit(comparedEarlier(action), 4);
    }

    static int bit(boolean value, int position) { return Boolean.compare(value, false) << position; }

    public static void main(String[] args) {
        // The warm-up sees many actions and both outcomes, so that the real run has no reason to leave compiled code.
        Runnable clear = () -> watched.clear();
        for (int i = 0; i < WARM; i++) survivors(i % 4 == 3 ? clear : ACTIONS[i % 4]);
        int survivors = survivors(ACTIONS[3]);
        String[] names = {"dead local", "overwritten argument", "used later", "fenced", "compared earlier"};
        for (int i = 0; i < names.length; i++) System.out.println(names[i] + ": " + ((survivors >> i & 1) != 0 ? "alive" : "collected"));
    }
}
