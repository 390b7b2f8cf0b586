import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Code that was compiled for the only implementation of a method, or for a call site's target of the moment. */
public class LateOverrides {
    static class Base {
        int value() {
            return 1;
        }
    }

    static class Left extends Base {}

    static class Right extends Base {}

    static class Late extends Left {
        @Override
        int value() {
            return 1000;
        }
    }

    static Base makeLate() {
        try {
            return (Base) Class.forName("LateOverrides$Late").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int ofArgument(Base base) {
        return base.value();
    }

    static Base current = new Base();

    /** The class arrives while this is running. */
    static int ofField(Base argument, Runnable meanwhile) {
        int before = argument.value() + current.value();
        meanwhile.run();
        return before + argument.value() + current.value();
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int throughSite() throws Throwable {
        return (int) INVOKER.invokeExact();
    }

    static int round;

    public static void main(String[] args) throws Throwable {
        Base[] bases = {new Base(), new Left(), new Right()};
        Runnable[] steps = {() -> {}, () -> round++, () -> current = bases[round % 3], () -> current = makeLate()};
        long sum = 0;
        for (int i = 0; i < 300_000; i++) sum += ofArgument(bases[i % 3]) + ofField(bases[i % 3], steps[i % 3]) + throughSite();
        System.out.println(sum);
        System.out.println(ofField(bases[0], steps[3]));
        System.out.println(ofArgument(current));
        SITE.setTarget(MethodHandles.constant(int.class, 2));
        System.out.println(throughSite());
    }
}
