/** Code that is compiled for what it has seen must still be right when something else turns up. */
public class Deoptimization {
    static final int WARM = 30_000;

    interface Shape {
        long area();
    }

    record Square(int side) implements Shape {
        public long area() { return side * side; }
    }

    record Strip(int length) implements Shape {
        public long area() { return length; }
    }

    record Point() implements Shape {
        public long area() { return 0; }
    }

    static int effects;

    public static void main(String[] args) {
        inlinedFrames();
        underLocks();
        newClasses();
        lateOverride();
        manyArguments();
        lateInitialization();
    }

    static double inner(int i, long wide, float real, String text) {
        effects++;
        return i < 0 ? wide + real + text.length() : real;
    }

    static double middle(int i, String text) {
        double before = i * 0.5;
        return before + inner(i, 1L << 40, i * 0.25f, text) + text.length();
    }

    static double outer(int i) {
        int[] fresh = {i, 7};
        effects++;
        return middle(i, "four") + fresh[0] + fresh[1];
    }

    static void inlinedFrames() {
        double sum = 0;
        for (int i = 0; i < WARM; i++) sum += outer(i);
        System.out.println("inlined " + sum + " " + outer(-8) + ", effects " + effects);
    }

    static synchronized boolean holdsBoth(Object lock, int i) {
        synchronized (lock) {
            synchronized (lock) {
                return i >= 0 || Thread.holdsLock(lock) && Thread.holdsLock(Deoptimization.class);
            }
        }
    }

    static void underLocks() {
        Object lock = new Object();
        boolean held = true;
        for (int i = WARM; i >= -1; i--) held &= holdsBoth(lock, i);
        System.out.println("locks held " + held + ", afterwards " + Thread.holdsLock(lock) + " " + Thread.holdsLock(Deoptimization.class));
    }

    static long measure(Object shape) {
        return shape instanceof Shape known ? known.area() : -1;
    }

    static void newClasses() {
        for (Object shape : new Object[] {new Square(3), new Strip(5), new Point(), "text", null}) {
            long sum = 0;
            for (int i = 0; i < WARM; i++) sum += measure(shape);
            System.out.println(shape + " " + sum);
        }
    }

    static class Base {
        int value() { return 1; }
    }

    static int sumValues(Base[] bases) {
        int sum = 0;
        for (Base base : bases) sum += base.value();
        return sum;
    }

    static void lateOverride() {
        Base[] bases = {new Base(), new Base() {}, new Base() {}};
        int sum = 0;
        for (int i = 0; i < WARM; i++) sum += sumValues(bases);
        bases[1] = new Base() {
            @Override
            int value() { return 100; }
        };
        System.out.println("override " + sum + " " + sumValues(bases));
    }

    static double eight(byte a, long b, float c, Object d, double e, int[] f, float g, int h) {
        return h < 0 ? a + b + c + d.hashCode() + e + f[0] + g : a + e;
    }

    static void manyArguments() {
        double last = 0;
        for (int i = WARM; i >= -1; i--) last = eight((byte) -1, 20, 300f, 4_000, 50_000.0, new int[] {600_000}, 0.5f, i);
        System.out.println("arguments " + last);
    }

    static class Late {
        static final int[] SQUARES = new int[WARM];
        static int sum;

        static {
            for (int i = 0; i < WARM; i++) fill(i);
            System.out.println("initialised");
        }

        static void fill(int i) { sum += SQUARES[i] = i * i; }
    }

    static int maybeLate(int i) { return i == WARM ? Late.sum : 0; }

    static void lateInitialization() {
        int sum = 0;
        for (int i = 0; i <= WARM; i++) sum += maybeLate(i);
        System.out.println("late " + sum);
    }
}
