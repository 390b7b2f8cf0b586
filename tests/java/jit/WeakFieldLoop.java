// minivm only: the field is strong on stock java
import minivm.weak;

/** A loop that makes no calls and reads a weak field must see it cleared: the read cannot be hoisted or folded. */
public class WeakFieldLoop {
    static Object strong = new Object();
    @weak static final Object FINAL = strong;
    @weak Object field = strong;

    // A read keeps the object alive for the rest of a cycle, so whole cycles must fit between two reads.
    static final int STEPS_BETWEEN_READS = 50_000_000;

    static long spinOnField(WeakFieldLoop holder) {
        long x = 1;
        while (holder.field != null) {
            for (int i = 0; i < STEPS_BETWEEN_READS; i++) x = x * 31 + (x >>> 7);
        }
        return x;
    }

    static long spinOnFinal() {
        long x = 1;
        while (FINAL != null) {
            for (int i = 0; i < STEPS_BETWEEN_READS; i++) x = x * 31 + (x >>> 7);
        }
        return x;
    }

    public static void main(String[] args) throws InterruptedException {
        WeakFieldLoop holder = new WeakFieldLoop();
        Thread field = Thread.ofPlatform().daemon().start(() -> spinOnField(holder));
        Thread constant = Thread.ofPlatform().daemon().start(() -> spinOnFinal());
        Thread.sleep(500);
        strong = null;
        for (int i = 0; i < 3000 && (field.isAlive() || constant.isAlive()); i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("still spinning: " + field.isAlive() + " " + constant.isAlive());
    }
}
