package minivm.suite;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Any class with a main method, as a program. It has passed if the method returns. */
final class MainMethod implements Program {
    private final Class<?> type;
    private final Method main;
    private final String[] arguments;

    MainMethod(String name, String[] arguments) {
        try {
            type = Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException e) {
            throw new UsageError("there is no class " + name + " on the class path");
        }
        main = find(type);
        main.setAccessible(true);
        this.arguments = arguments;
    }

    /** As the launcher does, prefers the one that takes arguments. */
    private static Method find(Class<?> type) {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                try {
                    return owner.getDeclaredMethod("main", parameters);
                } catch (NoSuchMethodException e) {
                    // It may be inherited, or have the other form.
                }
            }
        }
        throw new UsageError(type.getName() + " has no main method");
    }

    @Override
    public void run(Workers workers) throws ReflectiveOperationException {
        call();
    }

    void call() throws ReflectiveOperationException {
        Object receiver = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments.clone()});
    }

    @Override
    public void check() {}
}
