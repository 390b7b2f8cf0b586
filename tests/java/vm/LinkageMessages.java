import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.attribute.PermittedSubclassesAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** What classes that were compiled apart do to each other: JVMS 5.3 to 5.5, with the messages. */
public class LinkageMessages {
    static final Map<String, byte[]> CLASSES = new HashMap<>();
    static final MethodTypeDesc NAME = MethodTypeDesc.of(CD_String);

    static class Loader extends ClassLoader {
        Loader() { super("test", null); }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    static ClassDesc type(String name) { return ClassDesc.of(name); }

    static void define(String name, int flags, String parent, Consumer<ClassBuilder> members, String... interfaces) {
        CLASSES.put(name, ClassFile.of().build(type(name), c -> {
            c.withFlags(flags).withSuperclass(type(parent));
            c.withInterfaceSymbols(java.util.Arrays.stream(interfaces).map(LinkageMessages::type).toList());
            if ((flags & ACC_INTERFACE) == 0) {
                c.withMethodBody(INIT_NAME, MTD_void, ACC_PUBLIC,
                        code -> code.aload(0).invokespecial(type(parent), INIT_NAME, MTD_void).return_());
            }
            members.accept(c);
        }));
    }

    static void klass(String name, String parent, Consumer<ClassBuilder> members, String... interfaces) {
        define(name, ACC_PUBLIC, parent, members, interfaces);
    }

    static void iface(String name, Consumer<ClassBuilder> members, String... interfaces) {
        define(name, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, OBJECT, members, interfaces);
    }

    static final String OBJECT = "java.lang.Object";
    static final Consumer<ClassBuilder> NOTHING = _ -> {};

    static Consumer<ClassBuilder> says(String text, int flags) {
        return c -> c.withMethodBody("name", NAME, flags, code -> code.ldc(text).areturn());
    }

    static Consumer<ClassBuilder> abstractName() { return c -> c.withMethod("name", NAME, ACC_PUBLIC | ACC_ABSTRACT, _ -> {}); }

    static CodeBuilder make(CodeBuilder code, String name) {
        return code.new_(type(name)).dup().invokespecial(type(name), INIT_NAME, MTD_void);
    }

    /** Runs code that leaves a reference, twice, since a failed resolution must fail again. */
    static void run(String label, String client, Consumer<CodeBuilder> body) throws Exception {
        klass(client, OBJECT, c -> c.withMethodBody("run", MethodTypeDesc.of(CD_Object), ACC_PUBLIC | ACC_STATIC, code -> {
            body.accept(code);
            code.areturn();
        }));
        var method = new Loader().loadClass(client).getMethod("run");
        String[] outcomes = new String[2];
        for (int i = 0; i < outcomes.length; i++) {
            try {
                outcomes[i] = String.valueOf(method.invoke(null));
            } catch (InvocationTargetException e) {
                outcomes[i] = e.getCause().toString().replaceAll(" @(0x)?\\p{XDigit}+", "");
            }
        }
        System.out.println(label + ": " + outcomes[0] + (outcomes[0].equals(outcomes[1]) ? "" : " THEN " + outcomes[1]));
    }

    static void run(String label, Consumer<CodeBuilder> body) throws Exception { run(label, "Client", body); }

    public static void main(String[] args) throws Exception {
        iface("Named", abstractName());
        iface("Left", says("left", ACC_PUBLIC), "Named");
        iface("Right", says("right", ACC_PUBLIC), "Named");
        iface("Wider", NOTHING, "Named");
        klass("Empty", OBJECT, NOTHING, "Named");
        klass("Both", OBJECT, NOTHING, "Left", "Right");
        klass("Shy", OBJECT, says("shy", 0), "Named");
        klass("Plain", OBJECT, says("plain", ACC_PUBLIC));
        klass("OnlyLeft", OBJECT, NOTHING, "Left");
        klass("PrivateOverDefault", OBJECT, says("private", ACC_PRIVATE), "Left");
        define("Base", ACC_PUBLIC | ACC_ABSTRACT, OBJECT, abstractName());
        klass("Unfinished", "Base", NOTHING);
        run("no implementation", code -> make(code, "Empty").invokeinterface(type("Named"), "name", NAME));
        run("no override", code -> make(code, "Unfinished").invokevirtual(type("Base"), "name", NAME));
        run("two defaults", code -> make(code, "Both").invokeinterface(type("Named"), "name", NAME));
        run("not public", code -> make(code, "Shy").invokeinterface(type("Named"), "name", NAME));
        run("not an instance", code -> make(code, "Plain").invokeinterface(type("Named"), "name", NAME));
        run("not an instance of the named interface", code -> make(code, "OnlyLeft").invokeinterface(type("Wider"), "name", NAME));
        run("private is not selected", code -> make(code, "PrivateOverDefault").invokeinterface(type("Named"), "name", NAME));
        run("default through a class", code -> make(code, "OnlyLeft").invokevirtual(type("OnlyLeft"), "name", NAME));
        run("class as interface", code -> make(code, "Plain").invokeinterface(type("Plain"), "name", NAME));
        run("interface as class", code -> make(code, "OnlyLeft").invokevirtual(type("Left"), "name", NAME));

        klass("p.A", OBJECT, says("A", 0).andThen(c -> c.withMethodBody("call", NAME, ACC_PUBLIC,
                code -> code.aload(0).invokevirtual(type("p.A"), "name", NAME).areturn())));
        klass("q.B", "p.A", says("B", ACC_PUBLIC));
        klass("p.C", "q.B", says("C", ACC_PUBLIC));
        klass("q.D", "p.C", says("D", ACC_PUBLIC));
        for (String name : new String[] {"q.B", "p.C", "q.D"}) {
            run("package-private call on " + name, code -> make(code, name).invokevirtual(type("p.A"), "call", NAME));
        }

        klass("p.Lib", OBJECT, says("lib", ACC_PROTECTED | ACC_STATIC).andThen(c -> c
                .withField("secret", CD_String, ACC_PRIVATE | ACC_STATIC)
                .withField("fixed", CD_String, ACC_PUBLIC | ACC_STATIC | ACC_FINAL)
                .withField("own", CD_String, ACC_PUBLIC)));
        define("p.Local", 0, OBJECT, NOTHING);
        ClassDesc lib = type("p.Lib");
        run("protected method", code -> code.invokestatic(lib, "name", NAME));
        run("protected in the package", "p.Client", code -> code.invokestatic(lib, "name", NAME));
        run("static as virtual", "p.Client", code -> make(code, "p.Lib").invokevirtual(lib, "name", NAME));
        run("virtual as static", code -> code.invokestatic(type("Plain"), "name", NAME));
        run("private field", code -> code.getstatic(lib, "secret", CD_String));
        run("final field", code -> code.ldc("x").dup().putstatic(lib, "fixed", CD_String));
        run("instance field as static", code -> code.getstatic(lib, "own", CD_String));
        run("missing field", code -> code.getstatic(lib, "own", CD_int.arrayType()));
        run("missing method", code -> code.lconst_0().invokestatic(lib, "gone", MethodTypeDesc.of(CD_String, CD_long)));
        run("missing constructor", code -> code.new_(lib).dup().iconst_0()
                .invokespecial(lib, INIT_NAME, MethodTypeDesc.of(CD_void, CD_int)));
        run("missing class", code -> code.ldc(type("p.Gone").arrayType()));
        run("null needs no class", code -> code.aconst_null().checkcast(type("p.Gone")));
        run("package-private class", code -> code.ldc(type("p.Local")));
        run("unexported class", code -> code.ldc(type("jdk.internal.misc.VM")));
        run("new interface", code -> code.new_(type("Named")).dup().invokespecial(type("Named"), INIT_NAME, MTD_void));

        klass("Last", OBJECT, says("last", ACC_PUBLIC | ACC_FINAL));
        klass("AfterLast", "Last", says("after", ACC_PUBLIC));
        klass("Sealed", OBJECT, c -> c.with(PermittedSubclassesAttribute.ofSymbols(type("Permitted"))));
        klass("Permitted", "Sealed", NOTHING);
        klass("Intruder", "Sealed", NOTHING);
        klass("OfLocal", "p.Local", NOTHING);
        klass("OfClass", OBJECT, NOTHING, "Plain");
        klass("OfInterface", "Named", NOTHING);
        klass("OfFinal", "java.lang.String", NOTHING);
        klass("Hen", "Egg", NOTHING);
        klass("Egg", "Hen", NOTHING);
        for (String name : "AfterLast Permitted Intruder OfLocal OfClass OfInterface OfFinal Hen".split(" ")) {
            run(name, code -> code.ldc(type(name)));
        }
    }
}
