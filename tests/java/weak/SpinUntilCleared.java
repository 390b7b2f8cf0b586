// minivm only: on stock java a @weak field is strong
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.function.Function;
import minivm.weak;

/** Race test 24: a loop that waits for a weak slot to clear ends once the target dies, however hot it has become. */
public class SpinUntilCleared {
    static class Plain { @weak Object field; }
    record Final(@weak Object field) {}
    static final Plain CONSTANT = new Plain();
    @weak static Object shared;

    static Object target;
    static volatile long spins;

    static void check(String label, Function<Object, Runnable> loopOver) throws InterruptedException {
        target = new Object();
        spins = 0;
        Thread spinner = Thread.ofPlatform().daemon().start(loopOver.apply(target));
        while (spins < 3_000_000) Thread.sleep(1);
        System.gc();
        boolean spun = spinner.isAlive();
        target = null;
        System.gc();
        spinner.join();
        System.out.println(label + ": spun " + spun + ", then ended");
    }

    static Runnable waitFor(Reference<Object> reference) {
        return () -> { while (!reference.refersTo(null)) spins++; };
    }

    public static void main(String[] args) throws InterruptedException {
        check("field", o -> { var h = new Plain(); h.field = o; return () -> { while (h.field != null) spins++; }; });
        check("final", o -> { var h = new Final(o); return () -> { while (h.field != null) spins++; }; });
        check("of a constant", o -> { CONSTANT.field = o; return () -> { while (CONSTANT.field != null) spins++; }; });
        check("static", o -> { shared = o; return () -> { while (shared != null) spins++; }; });
        check("weak", o -> waitFor(new WeakReference<>(o)));
        check("phantom", o -> waitFor(new PhantomReference<>(o, null)));

        int cleared = 0;
        for (int i = 0; i < 300_000; i++) {
            var reference = new WeakReference<>(CONSTANT);
            if (i % 3 == 0) reference.clear();
            if (reference.get() == null) cleared++;
        }
        System.out.println("cleared by hand: " + cleared);
    }
}
