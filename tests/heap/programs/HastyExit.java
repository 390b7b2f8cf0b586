import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;

/** Usage: HastyExit FILE. Halts as soon as another thread has begun to dump the heap. */
public class HastyExit {
    record Link(Link next) {}

    static Link chain;

    public static void main(String[] args) {
        for (int i = 0; i < 200_000; i++) chain = new Link(chain);
        Thread dumper = Thread.ofPlatform().daemon().start(() -> {
            try {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        File dump = new File(args[0]);
        while (!dump.exists() && dumper.isAlive()) Thread.yield();
        Runtime.getRuntime().halt(0);
    }
}
