// flags: --add-opens=java.base/java.lang.ref=ALL-UNNAMED
import java.lang.reflect.Field;

/** A clone can grow old while it waits to be registered for finalization, so it must have its contents by then. */
@SuppressWarnings({"removal", "deprecation"})
public class CloneWhileRegistering {
    static class Finalizable implements Cloneable {
        static volatile int finalized;
        int[] child = {1};

        @Override protected void finalize() { finalized++; }

        Finalizable copy() {
            try {
                return (Finalizable) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static Finalizable copy;

    public static void main(String[] args) throws Exception {
        Field registry = Class.forName("java.lang.ref.Finalizer").getDeclaredField("lock");
        registry.setAccessible(true);
        Finalizable original = new Finalizable();
        original.copy();  // links the call, so that the cloner can block on nothing else
        Thread cloner = new Thread(() -> copy = original.copy());
        synchronized (registry.get(null)) {
            cloner.start();
            while (cloner.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            System.gc();
            original.child = new int[] {2};
        }
        cloner.join();
        System.gc();
        System.out.println("original " + original.child[0] + ", copy " + copy.child[0]);
    }
}
