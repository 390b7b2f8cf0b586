package minivm.suite;

import java.nio.file.Path;

/** The harness's options, which are the system properties {@code suite.*}. {@code latencies} may be null. */
public record Settings(boolean isSmall, int iterations, int threads, Path latencies) {
    static Settings fromProperties() {
        String size = System.getProperty("suite.size", "default");
        if (!size.equals("small") && !size.equals("default")) {
            throw new UsageError("-Dsuite.size must be small or default, not '" + size + "'");
        }
        String latencies = System.getProperty("suite.latencies");
        return new Settings(size.equals("small"), count("suite.iterations", 3, 1_000_000), count("suite.threads", 2, 256),
                latencies == null ? null : Path.of(latencies));
    }

    /** The amount for the chosen size. */
    public int sized(int small, int usual) {
        return isSmall ? small : usual;
    }

    private static int count(String property, int usual, int most) {
        String text = System.getProperty(property, Integer.toString(usual));
        if (!text.matches("[1-9][0-9]{0,8}") || Integer.parseInt(text) > most) {
            throw new UsageError("-D" + property + " must be a number from 1 to " + most + ", not '" + text + "'");
        }
        return Integer.parseInt(text);
    }
}
