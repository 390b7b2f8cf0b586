import java.util.concurrent.atomic.AtomicInteger;

/** An object is finalizable once Object's constructor has completed, and not before (JLS 12.6.1). */
public class UnconstructedFinalizers {
    static final int COUNT = 3000;
    static final AtomicInteger BUILT = new AtomicInteger(), UNBUILT = new AtomicInteger();

    static class Plain {
        int descriptor;

        Plain(int descriptor) { this.descriptor = descriptor; }
    }

    static class Handle extends Plain {
        Handle(int descriptor) { super(descriptor); }

        @SuppressWarnings("removal")
        @Override protected void finalize() { (descriptor == 0 ? UNBUILT : BUILT).incrementAndGet(); }
    }

    static int open(int number) {
        if (number % 2 == 0) throw new IllegalStateException();
        return number;
    }

    static void make(int number) {
        try {
            new Handle(open(number));
        } catch (IllegalStateException expected) {
            new Plain(0);
        }
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 2 * COUNT; i++) make(i);
        for (int i = 0; i < 1000 && BUILT.get() < COUNT; i++) {
            System.gc();
            System.runFinalization();
            Thread.sleep(5);
        }
        System.out.println("finalized: " + BUILT + " built, " + UNBUILT + " unbuilt");
    }
}
