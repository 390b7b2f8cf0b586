import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.HashSet;
import java.util.Set;

/**
 * Uses a reference queue to find connections that were dropped without being closed.
 *
 * <p>Each connection has a phantom reference that remembers who opened it. Closing withdraws the reference, so the
 * collector only ever queues those of the leaks.
 */
public class LeakDetector {
    static final ReferenceQueue<Connection> leaks = new ReferenceQueue<>();

    /** A reference that is itself unreachable is never queued, so something must hold them. */
    static final Set<Tracker> open = new HashSet<>();

    static final class Tracker extends PhantomReference<Connection> {
        final String owner;

        Tracker(Connection connection, String owner) {
            super(connection, leaks);
            this.owner = owner;
        }
    }

    static final class Connection {
        private final Tracker tracker;

        Connection(String owner) {
            tracker = new Tracker(this, owner);
            open.add(tracker);
        }

        void close() {
            tracker.clear();
            open.remove(tracker);
            // Without this the connection could die, and be reported, while close() is still running.
            Reference.reachabilityFence(this);
        }
    }

    static Connection inUse;

    public static void main(String[] args) throws InterruptedException {
        new Connection("the tidy report").close();
        new Connection("the careless import");
        inUse = new Connection("the running query");

        System.gc();
        Tracker leak = (Tracker) leaks.remove();
        open.remove(leak);
        System.out.println("Leaked by " + leak.owner);
        for (Tracker tracker : open) System.out.println("Still held by " + tracker.owner);
    }
}
