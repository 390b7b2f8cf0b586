// minivm only: stock java's loop does not see the new target of a site that is no constant
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.util.concurrent.Semaphore;

/** An assumption falls while compiled code that made it is looping, or is parked. */
public class RunningFrames {
    static final int WARM = 60_000;
    static final MethodHandle ONE = MethodHandles.constant(int.class, 1), TWO = MethodHandles.constant(int.class, 2);

    static final SwitchPoint POINT = new SwitchPoint();
    static final MethodHandle GUARDED = POINT.guardWithTest(ONE, TWO);

    static long untilSwitched(long most) throws Throwable {
        long turns = 0;
        while (turns < most && (int) GUARDED.invokeExact() == 1) turns++;
        return turns;
    }

    static long untilRelinked(MutableCallSite site, long most) {
        long turns = 0;
        while (turns < most && site.getTarget() == ONE) turns++;
        return turns;
    }

    static final MutableCallSite SITE = new MutableCallSite(ONE);
    static final MethodHandle CALL = SITE.dynamicInvoker();

    static int callAround(Runnable pause) throws Throwable {
        int before = (int) CALL.invokeExact();
        pause.run();
        return 10 * before + (int) CALL.invokeExact();
    }

    static class Base {
        int value() { return 1; }
    }

    static class Left extends Base {}

    static class Right extends Base {}

    static class Late extends Base {
        @Override int value() { return 2; }
    }

    static Base current;

    static int selectAround(Runnable pause) {
        int before = current.value();
        pause.run();
        return 10 * before + current.value();
    }

    interface Body {
        Object run() throws Throwable;
    }

    static Thread start(Thread.Builder kind, String name, Body body) {
        return kind.start(() -> {
            try {
                System.out.println(name + ": " + body.run());
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
    }

    static void whileLooping(String name, Body loop, Runnable change) throws InterruptedException {
        Thread thread = start(Thread.ofPlatform().daemon(), name, loop);
        Thread.sleep(50);
        change.run();
        thread.join(60_000);
    }

    static final Semaphore PARKED = new Semaphore(0), CHANGED = new Semaphore(0);

    static void park() {
        PARKED.release();
        CHANGED.acquireUninterruptibly();
    }

    static void whileParked(String name, Body body, Body change) throws Throwable {
        Thread thread = start(Thread.ofVirtual(), name, body);
        PARKED.acquire();
        change.run();
        System.gc();
        CHANGED.release();
        thread.join();
    }

    public static void main(String[] args) throws Throwable {
        MutableCallSite unknown = new MutableCallSite(ONE);
        // With three kinds of pause, a fourth is no surprise.
        Runnable[] pauses = {() -> {}, () -> {}, () -> {}};
        Base[] bases = {new Base(), new Left(), new Right()};
        for (int i = 0; i < WARM; i++) {
            current = bases[i % 3];
            untilSwitched(2);
            untilRelinked(unknown, 2);
            callAround(pauses[i % 3]);
            selectAround(pauses[i % 3]);
        }

        whileLooping("a switch point ends a loop", () -> untilSwitched(Long.MAX_VALUE) < Long.MAX_VALUE,
                () -> SwitchPoint.invalidateAll(new SwitchPoint[] {POINT}));
        whileLooping("so does a site that is no constant", () -> untilRelinked(unknown, Long.MAX_VALUE) < Long.MAX_VALUE, () -> {
            unknown.setTarget(TWO);
            MutableCallSite.syncAll(new MutableCallSite[] {unknown});
        });
        whileParked("a new target", () -> callAround(RunningFrames::park), () -> {
            SITE.setTarget(TWO);
            return null;
        });
        whileParked("a new override", () -> selectAround(RunningFrames::park),
                () -> current = (Base) Class.forName("RunningFrames$Late").getDeclaredConstructor().newInstance());
    }
}
