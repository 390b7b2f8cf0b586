package minivm.suite;

/** A mistake on the command line, which needs no stack trace. */
final class UsageError extends RuntimeException {
    private static final long serialVersionUID = 1;

    UsageError(String message) {
        super(message);
    }
}
