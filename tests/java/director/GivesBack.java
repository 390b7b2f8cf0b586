// minivm only: minivm.Gc needs minivm
// flags: -Xmx1g
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import minivm.Gc;

/** After the live set has gone, the heap's memory goes back to the system, and that of its side tables too. */
public class GivesBack {
    static final long MB = 1 << 20;
    static Object[][] live;

    public static void main(String[] args) throws IOException, InterruptedException {
        residentMegabytes();
        long before = residentMegabytes();
        live = new Object[400_000][];
        for (int i = 0; i < live.length; i++) live[i] = new Object[126];
        System.gc();
        // Stores into old objects touch the remembered set, as marking has touched the mark bits.
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < live.length; i += 8) live[i][0] = new Object();
            System.gc();
        }
        System.out.println("grew: " + (residentMegabytes() > before + 380));

        live = null;
        Gc.hintIdle();
        // The three bitmaps of 400 MB come to 19 MB.
        for (int tries = 0; tries < 300 && !hasShrunk(before + 15); tries++) Thread.sleep(200);
        System.out.println("shrank: " + hasShrunk(before + 15));
    }

    static boolean hasShrunk(long outsideHeap) throws IOException {
        long committed = Gc.statistics().committedBytes() / MB;
        return committed < 64 && residentMegabytes() - committed < outsideHeap;
    }

    static long residentMegabytes() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096 / MB;
    }
}
