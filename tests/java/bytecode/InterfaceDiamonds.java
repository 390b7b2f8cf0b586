// minivm only: stock java follows every path too, and takes hours
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.function.IntSupplier;

/** Sixty diamonds of interfaces, one above another, have 2^60 paths to the top. No lookup may follow them all. */
public class InterfaceDiamonds extends ClassLoader {
  static final int LEVELS = 60;
  static final int INTERFACE = ClassFile.ACC_PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT;

  public static class Base {
    public static int field = 7;

    public static int method() {
      return 5;
    }
  }

  static ClassDesc[] level(int index) {
    return index < 0 ? new ClassDesc[0] : new ClassDesc[] {ClassDesc.of("Left" + index), ClassDesc.of("Right" + index)};
  }

  Class<?> define(byte[] bytes) {
    return defineClass(null, bytes, 0, bytes.length);
  }

  public static void main(String[] args) throws Exception {
    InterfaceDiamonds loader = new InterfaceDiamonds();
    for (int index = 0; index < LEVELS; index++) {
      ClassDesc[] above = level(index - 1);
      for (ClassDesc name : level(index))
        loader.define(ClassFile.of().build(name, c -> c.withFlags(INTERFACE).withInterfaceSymbols(above)));
    }
    ClassDesc base = ClassDesc.of(Base.class.getName());
    Class<?> bottom = loader.define(ClassFile.of().build(Generated.T, c -> {
      ClassDesc[] above = level(LEVELS - 1);
      c.withSuperclass(base).withInterfaceSymbols(above[0], above[1], ClassDesc.of(IntSupplier.class.getName()));
      c.withMethodBody("<init>", ConstantDescs.MTD_void, ClassFile.ACC_PUBLIC,
          b -> b.aload(0).invokespecial(base, "<init>", ConstantDescs.MTD_void).return_());
      c.withMethodBody("getAsInt", Generated.type("()I"), ClassFile.ACC_PUBLIC,
          b -> b.getstatic(Generated.T, "field", ConstantDescs.CD_int)
              .invokestatic(Generated.T, "method", Generated.type("()I")).iadd().ireturn());
    }));
    System.out.println(((IntSupplier) bottom.getConstructor().newInstance()).getAsInt());
  }
}
