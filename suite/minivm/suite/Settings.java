package minivm.suite;

import java.nio.file.Path;

/** The harness's options, which are the system properties {@code suite.*}. {@code latencies} may be null. */
public record Settings(boolean isSmall, int iterations, int rounds, int idleMillis, int threads, Path latencies) {
    static Settings fromProperties() {
        String size = System.getProperty("suite.size", "default");
        if (!size.equals("small") && !size.equals("default")) {
            throw new UsageError("-Dsuite.size must be small or default, not '" + size + "'");
        }
        String latencies = System.getProperty("suite.latencies");
        return new Settings(size.equals("small"), count("iterations", 3, 1, 1_000_000), count("rounds", 1, 1, 10_000),
                count("idle", 0, 0, 86_400_000), count("threads", 2, 1, 256),
                latencies == null ? null : Path.of(latencies));
    }

    /** The amount for the chosen size. */
    public int sized(int small, int usual) {
        return isSmall ? small : usual;
    }

    private static int count(String name, int usual, int least, int most) {
        String text = System.getProperty("suite." + name, Integer.toString(usual));
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw new UsageError("-Dsuite." + name + " must be a number from " + least + " to " + most + ", not '"
                    + text + "'");
        }
        return Integer.parseInt(text);
    }
}
