import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ConstantValueAttribute;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.attribute.PermittedSubclassesAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;

/** What defineClass says about bytes that are not a class. */
public class FormatErrors {
  static final byte[] GOOD = Generated.bytes(Generated.NEW, c -> c.withField("field", ConstantDescs.CD_String, 0)
      .withMethodBody("method", Generated.type("(J)V"), Generated.STATIC, b -> b.return_()));

  static void define(byte[] bytes) {
    try {
      System.out.println("loaded " + Generated.load(bytes).getName());
    } catch (LinkageError e) {
      System.out.println(e);
    }
  }

  static void define(Consumer<ClassBuilder> members) {
    define(Generated.bytes(Generated.NEW, members));
  }

  static void patch(int offset, int... values) {
    byte[] bytes = GOOD.clone();
    for (int value : values) bytes[offset++] = (byte) value;
    define(bytes);
  }

  static void replace(String text, String sameLength) {
    String bytes = new String(GOOD, StandardCharsets.ISO_8859_1);
    define(bytes.replace(text, sameLength).getBytes(StandardCharsets.ISO_8859_1));
  }

  static void method(String name, String descriptor, int flags) {
    define(c -> c.withMethodBody(name, Generated.type(descriptor), flags, b -> b.return_()));
  }

  public static void main(String[] args) {
    define(GOOD);
    define(Arrays.copyOf(GOOD, GOOD.length + 1));
    define(Arrays.copyOf(GOOD, 20));
    int refused = 0;
    for (int length = 0; length < GOOD.length; length++) {
      try {
        Generated.load(Arrays.copyOf(GOOD, length));
      } catch (ClassFormatError e) {
        refused++;
      }
    }
    System.out.println("every prefix refused: " + (refused == GOOD.length));

    patch(0, 0);
    patch(7, 70);
    patch(7, 44);
    patch(5, 1);
    patch(4, 255, 255);
    patch(4, 255, 255, 0, 68);
    patch(8, 0, 0);
    patch(10, 2);

    replace("field", "fi\0ld");
    replace("field", "fi;ld");
    replace("method", "me<hod");
    replace("(J)V", "(V)V");
    replace("String;", "String/");
    replace("lang/Object", "lang.Object");
    replace("Code", "Coda");

    define(c -> c.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_ABSTRACT));
    define(c -> c.withFlags(ClassFile.ACC_MODULE));
    define(c -> c.withFlags(ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT).withSuperclass(ConstantDescs.CD_Number));
    define(c -> c.withInterfaceSymbols(ConstantDescs.CD_List, ConstantDescs.CD_List));
    define(c -> c.withField("x", ConstantDescs.CD_int, ClassFile.ACC_PUBLIC | ClassFile.ACC_PRIVATE));
    define(c -> c.withField("x", ConstantDescs.CD_int, 0).withField("x", ConstantDescs.CD_int, 0));
    define(c -> c.withField("x", ConstantDescs.CD_int,
        f -> f.withFlags(ClassFile.ACC_STATIC).with(ConstantValueAttribute.of(1L))));
    define(c -> c.with(NestHostAttribute.of(ClassDesc.of("U")))
        .with(NestMembersAttribute.ofSymbols(ClassDesc.of("V"))));
    define(c -> c.withFlags(ClassFile.ACC_FINAL).with(PermittedSubclassesAttribute.ofSymbols(ClassDesc.of("U"))));
    method("m", "()V", ClassFile.ACC_NATIVE);
    method("m", "()V", ClassFile.ACC_ABSTRACT | ClassFile.ACC_FINAL);
    method("m", "(" + "J".repeat(128) + ")V", ClassFile.ACC_STATIC);
    method("<clinit>", "()V", 0);
    method("<init>", "()I", 0);
  }
}
