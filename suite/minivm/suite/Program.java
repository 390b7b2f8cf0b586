package minivm.suite;

/**
 * A program of a suite. Its public constructor takes the {@link Settings} and prepares the input, which is not timed.
 * Every round does the same work.
 */
public interface Program {
    /** One round, which is one iteration unless {@code -Dsuite.rounds} says otherwise. */
    void run(Workers workers) throws Exception;

    /**
     * Throws if the round's result is wrong, and makes ready for the next. Not timed after an iteration's last round.
     */
    void check() throws Exception;

    /** After the last iteration. */
    default void close() throws Exception {}

    static void expect(boolean holds, String what) {
        if (!holds) throw new AssertionError("wrong result: expected " + what);
    }

    static void expectEqual(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new AssertionError("wrong result: " + what + " is " + found + ", not " + expected);
        }
    }
}
