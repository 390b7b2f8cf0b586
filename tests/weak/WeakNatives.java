import java.lang.ref.Reference;
import java.util.concurrent.SynchronousQueue;
import minivm.weak;

/** Weak fields and weak handles, as native code sees them. */
@SuppressWarnings({"removal", "deprecation", "restricted"})
public class WeakNatives {
    static final SynchronousQueue<Object> risen = new SynchronousQueue<>();

    static class Phoenix {
        @Override protected void finalize() throws InterruptedException { risen.put(this); }
    }

    @weak static Object shared;
    @weak Object field;

    /** Makes a holder without a constructor, and gives the value to both fields and to a weak handle. */
    static native WeakNatives hold(Object value);
    /** Names those that still hold an object. */
    native String holding();

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("weak_natives");
        Object value = new Phoenix();
        WeakNatives holder = hold(value);
        System.gc();
        System.out.println("alive:" + holder.holding());
        Reference.reachabilityFence(value);

        value = null;
        System.gc();
        value = risen.take();
        System.out.println("finalized:" + holder.holding());
        Reference.reachabilityFence(value);

        value = null;
        // The finalizer thread may not have let go yet.
        for (int i = 0; i < 1000 && !holder.holding().isEmpty(); i++) {
            Thread.sleep(1);
            System.gc();
        }
        System.out.println("dead:" + holder.holding());
    }
}
