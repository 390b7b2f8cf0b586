// minivm only: stock java has these features

/** What minivm leaves out fails with an exception that names it. */
public class MissingFeatures {
    public static void main(String[] args) {
        Show.value("windows", () -> {
            System.setProperty("java.awt.headless", "false");
            return new java.awt.Frame();
        });
        Show.value("flight recorder", jdk.jfr.FlightRecorder::getFlightRecorder);
    }
}
