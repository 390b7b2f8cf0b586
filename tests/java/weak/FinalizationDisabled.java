// flags: --finalization=disabled
import java.lang.ref.PhantomReference;

/** Without finalization, an object with a finalizer is gone after one collection. */
@SuppressWarnings({"removal", "deprecation"})
public class FinalizationDisabled {
    @Override protected void finalize() { System.out.println("finalized"); }

    static PhantomReference<Object> drop() { return new PhantomReference<>(new FinalizationDisabled(), null); }

    public static void main(String[] args) {
        PhantomReference<Object> phantom = drop();
        System.gc();
        System.runFinalization();
        System.out.println("gone: " + phantom.refersTo(null));
    }
}
