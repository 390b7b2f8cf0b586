import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Race 20, and who is finalized: clones and heirs are, a resurrected object is not again. */
@SuppressWarnings({"removal", "deprecation"})
public class Finalization {
    static final BlockingQueue<Phoenix> risen = new LinkedBlockingQueue<>();

    static class Phoenix implements Cloneable {
        final int[] child = {42};

        @Override protected void finalize() { risen.add(this); }
        @Override public Phoenix clone() throws CloneNotSupportedException { return (Phoenix) super.clone(); }
    }

    static class Heir extends Phoenix {}

    static class Thrower extends Phoenix {
        @Override protected void finalize() {
            super.finalize();
            throw new IllegalStateException("the finalizer thread ignores this");
        }
    }

    static Phoenix held;

    /** How many objects one collection hands to their finalizers, given that at least `expected` are due. */
    static int finalized(int expected) throws InterruptedException {
        System.gc();
        for (int i = 0; i < expected; i++) held = risen.take();
        System.runFinalization();
        return expected + risen.size();
    }

    static void make() { held = new Phoenix(); }
    static WeakReference<Object> weakly() { return new WeakReference<>(held); }
    static PhantomReference<Object> phantomly(ReferenceQueue<Object> queue) { return new PhantomReference<>(held, queue); }
    static int child() { return held.child[0]; }
    static void dropClone() throws CloneNotSupportedException { held.clone(); }
    static void dropOthers() { new Heir(); new Thrower(); new Thrower(); }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        make();
        WeakReference<Object> weak = weakly();
        PhantomReference<Object> phantom = phantomly(queue);
        System.out.println("while held: " + finalized(0));
        held = null;
        System.out.println("first death: " + finalized(1) + ", child " + child());
        System.out.println("weak cleared " + weak.refersTo(null) + ", phantom cleared " + phantom.refersTo(null));

        held = null;
        // The finalizer thread may not have let go yet.
        while (queue.remove(10) == null) System.gc();
        System.out.println("second death: " + finalized(0) + ", phantom cleared " + phantom.refersTo(null));

        make();
        dropClone();
        Phoenix original = held;
        System.out.println("clone: " + finalized(1) + ", is the original " + (held == original));
        dropOthers();
        System.out.println("an heir and two that throw: " + finalized(3) + ", is the original " + (held == original));
    }
}
