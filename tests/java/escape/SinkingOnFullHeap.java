// minivm only: it waits for each compilation
// flags: -Xmx16m
/** An allocation that moves to where its object escapes must not take its OutOfMemoryError past a handler. */
public class SinkingOnFullHeap {
    record Link(Link next) {}

    static Link chain;
    static int entered, left;

    static boolean catchesAtAllocation(boolean keeps) {
        Link link;
        try {
            link = new Link(chain);
        } catch (OutOfMemoryError full) {
            return true;
        }
        if (keeps) chain = link;
        return false;
    }

    static void escapesBeforeFinally(boolean keeps) {
        Link link = new Link(chain);
        entered++;
        try {
            if (keeps) chain = link;
        } finally {
            left++;
        }
    }

    static boolean step(boolean catches, boolean keeps) {
        if (catches) return catchesAtAllocation(keeps);
        escapesBeforeFinally(keeps);
        return false;
    }

    /** Whether the step caught the error. */
    static boolean fill(boolean catches) {
        try {
            for (int i = 0; !step(catches, i % 7 == 0); i++) continue;
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        } finally {
            chain = null;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 200_000; i++) step(i % 2 == 0, i % 7 == 0);
        boolean isCaught = fill(true);
        fill(false);
        System.out.println("caught where it is allocated: " + isCaught);
        System.out.println("finally blocks skipped: " + (entered - left));
    }
}
