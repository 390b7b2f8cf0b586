// minivm only: stock java has these features
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** What minivm leaves out fails with an exception that names it. */
public class MissingFeatures {
    public static void main(String[] args) {
        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        Show.value("heap dump", () -> {
            diagnostics.dumpHeap("heap.hprof", true);
            return "written";
        });
        Show.value("windows", () -> {
            System.setProperty("java.awt.headless", "false");
            return new java.awt.Frame();
        });
        Show.value("flight recorder", jdk.jfr.FlightRecorder::getFlightRecorder);
    }
}
