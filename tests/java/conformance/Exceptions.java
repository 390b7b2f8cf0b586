import java.util.Arrays;

/** Handler search, finally, suppressed exceptions, stack traces and null-pointer messages. */
@SuppressWarnings({"serial", "finally", "try"}) public class Exceptions {
    static class Node { Node next; int value; long[] data; }
    static Node root = new Node();
    static Node[][] grid = new Node[1][3];
    static int finallyRuns;

    record Resource(String name) implements AutoCloseable {
        @Override public void close() { throw new IllegalStateException("close " + name); }
    }

    static class Traced extends RuntimeException {
        Traced(String message) { super(message); }
    }

    static void report(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
        }
    }

    static int finallyDiscardsException() {
        try { throw new Error("lost"); } finally { return 2; }
    }

    static int finallyKeepsReturnValue() {
        int result = 1;
        try { return result; } finally { result = 9; }
    }

    static String nothing(int a, String[] b) { return null; }
    static int leaf(int i) { if (i % 5000 == 4999) throw new Traced("at " + i); return i; }
    static int middle(int i) { try { return leaf(i) + 1; } finally { finallyRuns++; } }
    static synchronized int locked(int i) { return middle(i) * 2; }

    static int fault(int i, int[] array, Object object) {
        return switch (i & 7) {
            case 0 -> array[i & 15];
            case 1 -> 100 / (i & 8);
            case 2 -> ((String) object).length();
            case 3 -> ((i & 8) == 0 ? root : root.next).value;
            default -> i;
        };
    }

    public static void main(String[] args) {
        System.out.println(finallyDiscardsException() + " " + finallyKeepsReturnValue());
        try (var a = new Resource("a"); var b = new Resource("b")) {
            throw new Traced("body");
        } catch (Traced e) {
            System.out.println(e + " suppressed " + Arrays.toString(e.getSuppressed()));
        }

        report(() -> root.next.value++);
        report(() -> root.next.next = root);
        report(() -> root.data[0] = 1);
        report(() -> System.out.println(root.data.length));
        report(() -> nothing(1, args).length());
        report(() -> grid[0][2].hashCode());
        report(() -> { synchronized (root.next) { finallyRuns++; } });
        report(() -> { throw null; });
        report(() -> { throw new NullPointerException(); });
        report(() -> root.value = (Integer) (Object) "text");

        String firstTrace = null;
        int differentTraces = 0;
        for (int i = 0; i < 200_000; i++) {
            try {
                locked(i);
            } catch (Traced e) {
                String trace = Arrays.toString(e.getStackTrace());
                if (firstTrace == null) firstTrace = trace;
                if (!trace.equals(firstTrace)) differentTraces++;
            }
        }
        System.out.println(firstTrace);
        System.out.println("different traces " + differentTraces + ", finally ran " + finallyRuns
                + ", lock held " + Thread.holdsLock(Exceptions.class));

        int[] caught = new int[4], array = new int[4];
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            try { sum += 3; sum += fault(i, array, (i & 8) == 0 ? "abc" : array); }
            catch (IndexOutOfBoundsException e) { caught[0]++; }
            catch (ArithmeticException e) { caught[1]++; }
            catch (ClassCastException e) { caught[2]++; }
            catch (NullPointerException e) { caught[3]++; }
        }
        System.out.println(Arrays.toString(caught) + " sum " + sum);
        Runnable walk = () -> StackWalker.getInstance().forEach(f -> System.out.println("  " + f));
        walk.run();
    }
}
