import java.util.Arrays;

/** Prints the outcome of an expression on one line, be it a value or an exception. */
final class Show {
    private Show() {}

    interface Expression {
        Object evaluate() throws Throwable;
    }

    interface Statement {
        void run() throws Throwable;
    }

    static void value(String label, Expression expression) {
        String outcome;
        try {
            String wrapped = Arrays.deepToString(new Object[] {expression.evaluate()});
            outcome = wrapped.substring(1, wrapped.length() - 1);
        } catch (Throwable thrown) {
            outcome = thrown + (thrown.getCause() == null ? "" : " <- " + thrown.getCause().getClass().getName());
        }
        System.out.println(label + ": " + outcome);
    }

    static void effect(String label, Statement statement) {
        value(label, () -> {
            statement.run();
            return "done";
        });
    }
}
