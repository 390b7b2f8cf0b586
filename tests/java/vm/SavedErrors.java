import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;

/** A class remembers its failures for ever, but not the classes that were on the stack at the time. */
public class SavedErrors {
    static class Broken {
        static int value = Integer.parseInt("none");
    }

    static class Loader extends ClassLoader {
        Method caller() throws Exception {
            ClassDesc runnable = ClassDesc.of("java.lang.Runnable");
            byte[] bytes = ClassFile.of().build(ClassDesc.of("Caller"), type -> type
                    .withFlags(ClassFile.ACC_PUBLIC)
                    .withMethodBody("call", MethodTypeDesc.of(CD_void, runnable), ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                            code -> code.aload(0).invokeinterface(runnable, "run", MTD_void).return_()));
            return defineClass(null, bytes, 0, bytes.length).getMethod("call", Runnable.class);
        }
    }

    static Object refuse(MethodHandles.Lookup lookup, String name, Class<?> type) {
        throw new IllegalStateException(name, new Error("the reason"));
    }

    /** A permanent class whose method loads the constant. */
    static Runnable loaderOf(String name, java.lang.constant.ConstantDesc constant) throws Exception {
        byte[] bytes = ClassFile.of().build(ClassDesc.of(name), type -> type
                .withInterfaceSymbols(ClassDesc.of("java.lang.Runnable"))
                .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
                .withMethodBody("run", MTD_void, ClassFile.ACC_PUBLIC, code -> code.loadConstant(constant).pop().return_()));
        return (Runnable) MethodHandles.lookup().defineClass(bytes).getConstructor().newInstance();
    }

    static void report(Runnable failing) {
        try {
            failing.run();
        } catch (LinkageError e) {
            System.out.println("  " + e + " <- " + e.getCause());
        }
    }

    static Reference<?> failBelowPlugin(Runnable failing) throws Exception {
        Loader loader = new Loader();
        loader.caller().invoke(null, (Runnable) () -> report(failing));
        return new WeakReference<>(loader);
    }

    static void check(String what, Runnable failing) throws Exception {
        System.out.println(what);
        Reference<?> loader = failBelowPlugin(failing);
        for (int i = 0; i < 500 && !loader.refersTo(null); i++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println("  the caller's loader goes: " + loader.refersTo(null));
        report(failing);
    }

    public static void main(String[] args) throws Exception {
        Thread.currentThread().setName("renamed");
        check("a missing class", loaderOf("WantsClass", ClassDesc.of("Missing")));
        check("a bootstrap method", loaderOf("WantsConstant", DynamicConstantDesc.ofNamed(
                ofConstantBootstrap(ClassDesc.of("SavedErrors"), "refuse", CD_Object), "answer", CD_Object)));
        check("an initialiser", () -> Broken.value++);
    }
}
