import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Two loaders each have a class called Value, and code of the one uses or overrides a member of the other. */
public final class Constraints {
  static final ClassDesc VALUE = ClassDesc.of("Value");
  static final ClassDesc LIBRARY = ClassDesc.of("Library");
  static final ClassDesc SERVICE = ClassDesc.of("Service");
  static final MethodTypeDesc TAKES_VALUES = MTD_void.insertParameterTypes(0, CD_long, VALUE.arrayType(2));

  /** Prefers its own classes to its parent's. */
  static final class Layer extends ClassLoader {
    final Map<String, byte[]> own = new HashMap<>();

    Layer(ClassLoader parent) {
      super(parent);
    }

    Layer with(String name, Consumer<ClassBuilder> members) {
      own.put(name, Assembler.assemble(name, ClassFile.JAVA_25_VERSION, members));
      return this;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] bytes = own.get(name);
      if (bytes == null || findLoadedClass(name) != null) return super.loadClass(name, resolve);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  static ClassBuilder withTake(ClassBuilder c) {
    return c.withMethodBody("take", TAKES_VALUES, ClassFile.ACC_PUBLIC, CodeBuilder::return_);
  }

  static Layer library() {
    return new Layer(null).with("Value", c -> {})
        .with("Library", c -> withTake(c).withField("field", VALUE, Assembler.STATIC)
            .withMethodBody("call", TAKES_VALUES, Assembler.STATIC, CodeBuilder::return_))
        .with("Service", c -> c.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT)
            .withMethod("take", TAKES_VALUES, ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT, m -> {}));
  }

  static Consumer<ClassBuilder> running(Consumer<CodeBuilder> code) {
    return c -> c.withMethodBody("<clinit>", MTD_void, ClassFile.ACC_STATIC, code.andThen(CodeBuilder::return_));
  }

  static String load(String name, ClassLoader loader) throws ClassNotFoundException {
    try {
      Class.forName(name, true, loader);
      return "ok";
    } catch (LinkageError e) {
      return e.getClass().getSimpleName() + (e.getMessage().startsWith("loader constraint violation") ? "" : "?");
    }
  }

  /** The violation shows at whichever step comes last. */
  static void tryEachOrder(String what, Consumer<ClassBuilder> user) throws ClassNotFoundException {
    StringBuilder line = new StringBuilder(what).append(':');
    for (String order : List.of("LOU", "LUO", "UOL", "OUL")) {
      Layer library = library();
      Layer layer = new Layer(library).with("Value", c -> {}).with("User", user).with("Base", Constraints::withTake);
      for (char step : order.toCharArray())
        line.append(' ').append(load(step == 'U' ? "User" : "Value", step == 'L' ? library : layer));
      line.append(';');
    }
    Layer sharing = new Layer(library()).with("User", user).with("Base", Constraints::withTake);
    System.out.println(line.append(" shared ").append(load("User", sharing)).append(' ').append(load("Value", sharing)));
  }

  public static void main(String[] args) throws Exception {
    Consumer<ClassBuilder> reads = running(b -> b.getstatic(LIBRARY, "field", VALUE).pop());
    tryEachOrder("field", reads);
    tryEachOrder("call", running(b -> b.lconst_0().aconst_null().invokestatic(LIBRARY, "call", TAKES_VALUES)));
    tryEachOrder("override", c -> withTake(c.withSuperclass(LIBRARY)));
    tryEachOrder("implementation", c -> withTake(c.withInterfaceSymbols(SERVICE)));
    tryEachOrder("inherited implementation", c -> c.withSuperclass(ClassDesc.of("Base")).withInterfaceSymbols(SERVICE));
    tryEachOrder("no contact", c -> withTake(c.withSuperclass(CD_Object)));

    // Siblings are tied through a library that never loads the class, until the first of them is unloaded.
    Layer library = library();
    Layer first = new Layer(library).with("Value", c -> {}).with("User", reads);
    Layer second = new Layer(library).with("Value", c -> {}).with("User", reads);
    System.out.println("first sibling: " + load("User", first) + " " + load("Value", first));
    System.out.println("second sibling: " + load("User", second) + " " + load("Value", second));
    Reference<Layer> watch = new PhantomReference<>(first, null);
    first = null;
    for (int i = 0; i < 3; i++) System.gc();
    System.out.println("first is unloaded: " + watch.refersTo(null));
    Layer third = new Layer(library).with("Value", c -> {}).with("User", reads);
    System.out.println("third sibling: " + load("User", third) + " " + load("Value", third));
  }
}
