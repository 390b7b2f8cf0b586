// flags: -Xmx64m
import static common.Stress.*;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Identity hashes, contended and recursive locks and wait/notify, all on objects that keep moving. */
public class MovingMonitors {
    static final int THREADS = 4;

    static final class Cell {
        long count;
        volatile int firstHash;
    }

    static final class Baton {
        Baton next;
    }

    public static void main(String[] args) throws Exception {
        collectInBackground(30);
        hashes(scaled(args, 8));
        System.out.println("identity hashes stable");
        contention(scaled(args, 100_000));
        System.out.println("no update lost");
        relay(scaled(args, 1_500));
        System.out.println("every waiter woken");
    }

    /** Threads race to take the first hash, some while holding the lock; it must never change. */
    static void hashes(int rounds) throws InterruptedException {
        for (int round = 0; round < rounds; round++) {
            Cell[] cells = new Cell[20_000];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = new Cell();
                churn(1);
            }
            parallel(THREADS, id -> {
                for (Cell cell : cells) {
                    if (id % 2 == 0) {
                        recordHash(cell);
                    } else {
                        synchronized (cell) {
                            recordHash(cell);
                        }
                    }
                }
            });
            Map<Cell, Integer> index = new IdentityHashMap<>();
            for (int i = 0; i < cells.length; i++) index.put(cells[i], i);
            System.gc();
            for (int i = 0; i < cells.length; i++) {
                recordHash(cells[i]);
                check(index.get(cells[i]) == i, "identity map lost a key");
            }
            check(Arrays.stream(cells).mapToInt(Cell::hashCode).distinct().count() > 19_000, "hashes collide too often");
        }
    }

    static void recordHash(Cell cell) {
        int hash = System.identityHashCode(cell), first = cell.firstHash;
        check(first == 0 || first == hash, "identity hash changed");
        cell.firstHash = hash;
    }

    /** The lock objects are replaced all the time, so they are young, and collections start while they are held. */
    static void contention(int steps) throws InterruptedException {
        AtomicReferenceArray<Cell> cells = new AtomicReferenceArray<>(3);
        for (int i = 0; i < 3; i++) cells.set(i, new Cell());
        parallel(THREADS, id -> {
            for (int done = 0; done < steps; ) {
                int slot = done % 3;
                Cell cell = cells.get(slot);
                synchronized (cell) {
                    if (cells.get(slot) != cell) continue;
                    long before = cell.count;
                    synchronized (cell) {
                        churn(2);
                        recordHash(cell);
                    }
                    check(Thread.holdsLock(cell), "lock lost");
                    cell.count = before + 1;
                    if (++done % 101 == 0) {
                        Cell fresh = new Cell();
                        fresh.count = cell.count;
                        cells.set(slot, fresh);
                    }
                }
            }
        });
        check(cells.get(0).count + cells.get(1).count + cells.get(2).count == (long) THREADS * steps, "update lost");
    }

    /** Threads take turns to extend a chain; the others wait on its newest link. */
    static void relay(int laps) throws InterruptedException {
        AtomicReference<Baton> first = new AtomicReference<>(new Baton());
        CyclicBarrier ready = new CyclicBarrier(THREADS, () -> first.set(null));
        parallel(THREADS, id -> {
            Baton baton = first.get();
            ready.await();
            for (int turn = 0; turn < laps * THREADS; turn++) {
                if (turn % THREADS == id) churn(50);
                synchronized (baton) {
                    if (turn % THREADS == id) {
                        baton.next = new Baton();
                        baton.notifyAll();
                    }
                    while (baton.next == null) baton.wait();
                }
                baton = baton.next;
            }
        });
    }
}
