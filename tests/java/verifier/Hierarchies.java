import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;

// minivm only: stock java follows every path through the diamonds, and never finishes
/** Linking and access control where the classes around one are strange. */
public final class Hierarchies {
  static final int INTERFACE = ClassFile.ACC_PUBLIC | ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT;

  /** There are 2^40 paths through these interfaces. */
  static void diamonds() throws ReflectiveOperationException {
    Mutants.Definer loader = new Mutants.Definer(null);
    List<ClassDesc> above = List.of();
    for (int level = 0; level < 40; level++) {
      List<ClassDesc> supertypes = above;
      above = new ArrayList<>();
      for (String name : List.of("Left" + level, "Right" + level)) {
        loader.define(name, Assembler.assemble(name, ClassFile.JAVA_25_VERSION,
            c -> c.withFlags(INTERFACE).withInterfaceSymbols(supertypes)));
        above.add(ClassDesc.of(name));
      }
    }
    List<ClassDesc> interfaces = above;
    loader.define("Bottom", Assembler.assemble("Bottom", ClassFile.JAVA_25_VERSION, c -> c.withInterfaceSymbols(interfaces)));
    System.out.println(Class.forName("Bottom", true, loader));
  }

  static void unreachableNestHost() {
    ClassLoader broken = new ClassLoader(null) {
      @Override
      protected Class<?> findClass(String name) {
        throw new IllegalStateException(name);
      }
    };
    byte[] bytes = Assembler.assemble("Member", ClassFile.JAVA_25_VERSION,
        c -> c.withSuperclass(ConstantDescs.CD_Object).with(NestHostAttribute.of(ClassDesc.of("Host"))));
    System.out.println("host: " + new Mutants.Definer(broken).define("Member", bytes).getNestHost());
  }

  public static void main(String[] args) throws Exception {
    unreachableNestHost();
    diamonds();
  }
}
