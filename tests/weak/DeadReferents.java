import java.lang.ref.WeakReference;
import minivm.weak;

/** Drops 1,000 referents and 500 fields' objects, makes the given megabytes of garbage, and counts what is cleared. */
public class DeadReferents {
    static volatile Object sink;

    @weak Object field = new Object();

    public static void main(String[] args) throws InterruptedException {
        WeakReference<?>[] references = new WeakReference<?>[1000];
        for (int i = 0; i < references.length; i++) references[i] = new WeakReference<>(new Object());
        DeadReferents[] holders = new DeadReferents[500];
        for (int i = 0; i < holders.length; i++) holders[i] = new DeadReferents();

        for (int i = Integer.parseInt(args[0]) * 10; i > 0; i--) sink = new byte[100_000];
        // The stall ends before the cycle does.
        while (minivm.Gc.statistics().minorCollections() == 0) Thread.sleep(1);
        int cleared = 0;
        for (WeakReference<?> reference : references) if (reference.refersTo(null)) cleared++;
        for (DeadReferents holder : holders) if (holder.field == null) cleared++;
        System.out.println("cleared " + cleared);
    }
}
