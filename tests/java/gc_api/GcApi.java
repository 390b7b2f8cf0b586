// minivm only: minivm.Gc needs minivm
// flags: -Xmx256m -XX:GCPolicy=zgc
import minivm.Gc;

/** The statistics count what happens, and a new soft maximum takes effect. */
public class GcApi {
    static final long MB = 1 << 20;
    static volatile Object sink;

    public static void main(String[] args) throws InterruptedException {
        Gc.Statistics before = Gc.statistics();
        System.gc();
        Gc.Statistics after = Gc.statistics();
        System.out.println("majors counted: " + (after.majorCollections() > before.majorCollections()));
        System.out.println("time counted: " + (after.cpuTime().isPositive() && after.pauseTime().isPositive()));
        System.out.println("sizes: " + (0 < after.usedBytes() && after.usedBytes() <= after.peakUsedBytes()));

        System.out.println("soft maximum: " + Gc.softMaxHeapSize() / MB);
        Gc.setSoftMaxHeapSize(32 * MB);
        while (Gc.statistics().targetBytes() != 32 * MB) Thread.sleep(1);
        // Far below the maximum, only the soft one can be the reason for a collection.
        long majors = Gc.statistics().majorCollections();
        for (int i = 0; i < 16 * 1024; i++) sink = new byte[1000];
        while (Gc.statistics().majorCollections() == majors) Thread.sleep(1);
        System.out.println("soft maximum: " + Gc.softMaxHeapSize() / MB);

        try {
            Gc.setSoftMaxHeapSize(257 * MB);
        } catch (IllegalArgumentException refusal) {
            System.out.println(refusal.getMessage());
        }
    }
}
