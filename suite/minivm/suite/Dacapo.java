package minivm.suite;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Measures DaCapo's own iterations, by the lines that its harness prints before and after each. A callback would be
 * closer, but cannot be compiled without DaCapo.
 */
final class Dacapo extends OutputStream {
    private static final int LONGEST_BANNER = 200;

    private final PrintStream err = System.err;
    private final Meter meter;
    private final StringBuilder banner = new StringBuilder();

    private Dacapo(Meter meter) {
        this.meter = meter;
    }

    static void run(List<String> arguments, Settings settings, Meter meter) throws ReflectiveOperationException {
        List<String> all = new ArrayList<>(List.of("-n", Integer.toString(settings.iterations()), "-s",
                settings.isSmall() ? "small" : "default"));
        all.addAll(arguments);
        MainMethod harness = new MainMethod("Harness", all.toArray(String[]::new));
        System.setErr(new PrintStream(new Dacapo(meter), true));
        harness.call();
    }

    @Override
    public void write(int letter) {
        err.write(letter);
        if (letter != '\n') {
            if (banner.length() < LONGEST_BANNER) banner.append((char) (letter & 0xff));
            return;
        }
        String line = banner.toString();
        banner.setLength(0);
        if (!line.startsWith("===== DaCapo ")) return;
        try {
            if (line.contains(" starting ")) meter.start();
            if (line.contains(" completed warmup ") || line.contains(" PASSED in ")) meter.stop();
            if (line.contains(" PASSED in ")) meter.pass(0);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
