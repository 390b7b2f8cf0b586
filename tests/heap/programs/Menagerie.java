import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import minivm.weak;

/**
 * Usage: Menagerie ROUNDS FILE. Holds objects in every way, counts them ROUNDS times while another thread keeps the
 * collector busy, and then writes a dump and prints the histogram of its own classes.
 */
public class Menagerie {
    record InField(byte[] payload) {}
    record OnDeepStack(byte[] payload) {}
    record OnUnmountedStack(byte[] payload) {}
    record OnMountedStack(byte[] payload) {}
    record InClassValue(byte[] payload) {}
    record Garbage(byte[] payload) {}

    static class Watcher {
        @weak Object watched;
    }

    static final ClassValue<InClassValue> BY_CLASS = new ClassValue<>() {
        @Override
        protected InClassValue computeValue(Class<?> type) {
            return new InClassValue(new byte[1 << 18]);
        }
    };
    static final CountDownLatch READY = new CountDownLatch(3);
    static final InField[] FIELDS = new InField[1000];
    /** Each of these is a shorter way to the array than the strong one. */
    static final Watcher WATCHER = new Watcher();
    @weak static Object watchedStatically;
    static WeakReference<Object> reference;
    static Object owner;
    static volatile Object sink;

    static void waitWith(Object held, int depth) {
        if (depth == 0) {
            READY.countDown();
            while (true) LockSupport.park();
        }
        waitWith(null, depth - 1);
        Reference.reachabilityFence(held);
    }

    /** For most of the time, one of the fields' objects is only in a local variable. */
    static void churn(Object held) {
        READY.countDown();
        Queue<Reference<?>> recent = new ArrayDeque<>();
        for (int i = 0; held != sink; i = (i + 1) % FIELDS.length) {
            InField taken = FIELDS[i];
            FIELDS[i] = null;
            recent.add(new WeakReference<>(sink = new int[100]));
            if (recent.size() > 500) recent.remove();
            FIELDS[i] = taken;
            if (i == 0) for (long end = System.nanoTime() + 1_000_000; System.nanoTime() < end;) Thread.onSpinWait();
        }
    }

    static void populate() throws InterruptedException {
        Arrays.setAll(FIELDS, i -> new InField(new byte[8]));
        BY_CLASS.get(Menagerie.class);
        sink = new Garbage(new byte[1 << 20]);
        Object watched = new long[1 << 19];
        owner = List.of(List.of(List.of(watched)));
        WATCHER.watched = watchedStatically = watched;
        reference = new WeakReference<>(watched);
        sink = null;
        Thread.ofPlatform().daemon().name("deep </script><img src=x> \uD83E\uDD93")
                .start(() -> waitWith(new OnDeepStack(new byte[1 << 20]), 400));
        Thread unmounted = Thread.startVirtualThread(() -> waitWith(new OnUnmountedStack(new byte[1 << 19]), 5));
        while (READY.getCount() > 1 || unmounted.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.ofVirtual().name("mounted").start(() -> churn(new OnMountedStack(new byte[3 << 18])));
        READY.await();
    }

    static String census() throws Exception {
        List<String> rows = new ArrayList<>();
        for (String line : Dumps.command("gcClassHistogram", "-all").split("\n")) {
            String[] cells = line.strip().split(" +");
            if (line.contains(" Menagerie$") && !line.contains("$$")) rows.add(cells[3] + " " + cells[1] + " " + cells[2]);
        }
        Collections.sort(rows);
        return String.join("\n", rows);
    }

    public static void main(String[] args) throws Exception {
        populate();
        String first = census();
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            String next = census();
            if (!next.equals(first)) throw new AssertionError(first + "\nbecame\n" + next);
        }
        Dumps.write(args[1], false);
        System.out.println(first);
    }
}
