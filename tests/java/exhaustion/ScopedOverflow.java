// flags: -Xss256k
/** Each level still sees its own binding after the stack has overflowed in a deeper one. */
public class ScopedOverflow {
    static final ScopedValue<Integer> LEVEL = ScopedValue.newInstance();
    static int wrong;

    static void bind(int level) {
        try {
            ScopedValue.where(LEVEL, level + 1).run(() -> bind(level + 1));
        } catch (StackOverflowError expected) {
            // The deepest levels have no stack to look either, and pass the error on.
        }
        if (LEVEL.orElse(0) != level) wrong++;
    }

    static void pad(int frames) {
        if (frames > 0) pad(frames - 1);
        else bind(0);
    }

    static void overflow() {
        for (int frames = 0; frames < 20; frames++) pad(frames);
        System.out.println("wrong bindings: " + wrong + ", still bound: " + LEVEL.isBound());
    }

    public static void main(String[] args) throws InterruptedException {
        ScopedValue.where(LEVEL, 0).run(() -> LEVEL.orElse(0));
        overflow();
        Thread.ofVirtual().start(ScopedOverflow::overflow).join();
    }
}
