// flags: -Xmx48m
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.Adler32;

/** Puts young objects into old ones in every way that the VM has, and reads them back many collections later. */
public class EveryEdge {
    static final int SLOTS = 600, ROUNDS = 30_000;

    static final class Holder implements Cloneable {
        Object plain;
        volatile Object fenced;
        Object byHandle;

        Holder copy() throws CloneNotSupportedException { return (Holder) clone(); }
    }

    record Stamp(int round, byte[] ballast) {}

    static Object inStatic;
    static final VarHandle BY_HANDLE;

    static {
        try {
            BY_HANDLE = MethodHandles.lookup().findVarHandle(Holder.class, "byHandle", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Stamp stamp(int round) { return new Stamp(round, new byte[round % 500 == 0 ? 20_000 : round % 700]); }

    static void check(Object found, int round) {
        if (round >= 0 && ((Stamp) found).round() != round) throw new AssertionError(found + " in place of " + round);
    }

    static void stores(Holder[] holders, Object[] array, int round) {
        Holder holder = holders[round % SLOTS];
        check(holder.plain, round - SLOTS);
        check(holder.fenced, round - SLOTS);
        check(array[round % SLOTS * 200], round - SLOTS);
        check(inStatic, round - 1);
        holder.plain = stamp(round);
        holder.fenced = stamp(round);
        array[round % SLOTS * 200] = stamp(round);
        inStatic = stamp(round);
    }

    static void updates(Holder[] holders, AtomicReferenceArray<Object> atomics, Object[] copies, int round) throws Exception {
        int index = round % SLOTS;
        Object before = holders[index].byHandle;
        check(before, round - SLOTS);
        if (!BY_HANDLE.compareAndSet(holders[index], before, (Object) stamp(round))) throw new AssertionError();
        check(atomics.getAndSet(index, stamp(round)), round - SLOTS);
        check(copies[index], round - SLOTS);
        System.arraycopy(new Object[] {stamp(round)}.clone(), 0, copies, index, 1);
        if (round % 7 == 0) holders[index] = holders[index].copy();
    }

    static void parkedStacks() throws InterruptedException {
        SynchronousQueue<Stamp> queue = new SynchronousQueue<>();
        Thread.ofVirtual().start(() -> {
            try {
                Stamp first = queue.take();
                for (int round = 1; round < 500; round++) check(queue.take(), round);
                queue.put(first);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        for (int round = 0; round < 500; round++) queue.put(new Stamp(round, new byte[5000]));
        check(queue.take(), 0);
    }

    static void criticalSections() throws InterruptedException {
        Thread allocating = Thread.ofPlatform().start(() -> {
            for (int round = 0; round < ROUNDS; round++) inStatic = stamp(round);
        });
        while (allocating.isAlive()) {
            Adler32 sum = new Adler32();
            sum.update(new byte[50_000]);
            if (sum.getValue() != (50_000L << 16 | 1)) throw new AssertionError(sum.getValue());
        }
    }

    static WeakReference<Object> toGarbage(ReferenceQueue<Object> queue) { return new WeakReference<>(stamp(1), queue); }

    public static void main(String[] args) throws Exception {
        Holder[] holders = new Holder[SLOTS];
        for (int i = 0; i < SLOTS; i++) holders[i] = new Holder();
        Object[] large = new Object[SLOTS * 200];
        AtomicReferenceArray<Object> atomics = new AtomicReferenceArray<>(SLOTS);
        Object[] copies = new Object[SLOTS];
        System.gc();

        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> live = new WeakReference<>(holders, queue), dead = toGarbage(queue);
        for (int round = 0; round < ROUNDS; round++) stores(holders, large, round);
        for (int round = 0; round < ROUNDS; round++) updates(holders, atomics, copies, round);
        parkedStacks();
        criticalSections();
        System.gc();
        if (queue.remove() != dead || dead.get() != null || live.get() != holders) throw new AssertionError();

        System.out.println("fields, elements and statics hold");
        System.out.println("atomic updates, copies and clones hold");
        System.out.println("parked stacks hold");
        System.out.println("critical sections hold");
        System.out.println("weak references: live kept, dead cleared and enqueued");
    }
}
