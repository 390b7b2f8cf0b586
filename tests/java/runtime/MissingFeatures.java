// minivm only: stock java has these features
import java.lang.foreign.Linker;
import java.lang.management.ManagementFactory;

/** What minivm leaves out fails with an exception that names it. */
public class MissingFeatures {
    public static void main(String[] args) {
        Show.value("memory bean", () -> ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
        Show.value("collector beans", ManagementFactory::getGarbageCollectorMXBeans);
        Show.value("runtime bean", () -> ManagementFactory.getRuntimeMXBean().getUptime());
        Show.value("thread bean", () -> ManagementFactory.getThreadMXBean().getAllThreadIds());
        Show.value("foreign calls", Linker::nativeLinker);
        Show.value("AWT", () -> new java.awt.image.BufferedImage(1, 1, 1));
        Show.value("flight recorder", jdk.jfr.FlightRecorder::getFlightRecorder);
    }
}
