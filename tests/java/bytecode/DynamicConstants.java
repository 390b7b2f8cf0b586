import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** A dynamic constant is resolved on first use and only once, whether that gives a value, null or an error. */
public class DynamicConstants {
  public static Object bootstrap(MethodHandles.Lookup lookup, String name, Class<?> type, Object... arguments) {
    System.out.println("  resolving " + name + " as " + type.getName() + " from " + Arrays.toString(arguments));
    return switch (name) {
      case "true" -> true;
      case "byte" -> (byte) -5;
      case "char" -> '\uFFFE';
      case "short" -> (short) -300;
      case "null" -> null;
      case "exception" -> throw new IllegalStateException("no value");
      case "linkage" -> throw new NoSuchFieldError("no field");
      case "list" -> Arrays.toString(arguments);
      default -> arguments[0];
    };
  }

  static ConstantDesc constant(String name, ClassDesc type, ConstantDesc... arguments) {
    ClassDesc owner = ClassDesc.of("DynamicConstants");
    var bootstrap = ConstantDescs.ofConstantBootstrap(owner, "bootstrap", CD_Object, CD_Object.arrayType());
    return DynamicConstantDesc.ofNamed(bootstrap, name, type, arguments);
  }

  static void primitive(String name, ClassDesc type, ConstantDesc... arguments) {
    Generated.report(name, Generated.function(Generated.NEW,
        b -> b.ldc(constant(name, type, arguments)).conversion(TypeKind.from(type).asLoadable(), TypeKind.INT)
            .iload(0).iadd().ireturn()));
  }

  static void reference(String name, ConstantDesc constant) {
    Generated.report(name, Generated.function(Generated.NEW, b -> b.ldc(constant)
        .invokestatic(ClassDesc.of("java.util.Objects"), "hashCode", Generated.type("(Ljava/lang/Object;)I"))
        .ireturn()));
  }

  /** The constant is first needed when the method is already hot. */
  static void failing(String name, ConstantDesc constant) {
    IntUnaryOperator function = Generated.function(Generated.NEW,
        b -> b.iload(0).ifThen(then -> then.ldc(constant).pop()).iconst_1().ireturn());
    Generated.report(name, i -> function.applyAsInt(0));
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        function.applyAsInt(1);
      } catch (LinkageError e) {
        boolean showCause = attempt == 0 && e.getCause() != null;
        String cause = showCause ? " from " + e.getCause().getClass().getName() : "";
        System.out.println("  " + e.getClass().getName() + cause);
      }
    }
  }

  public static void main(String[] args) {
    primitive("true", ConstantDescs.CD_boolean);
    primitive("byte", ConstantDescs.CD_byte);
    primitive("char", ConstantDescs.CD_char);
    primitive("short", ConstantDescs.CD_short);
    primitive("int", CD_int, 70_000);
    primitive("long", ConstantDescs.CD_long, (1L << 40) + 3);
    primitive("float", ConstantDescs.CD_float, 2.5f);
    primitive("double", ConstantDescs.CD_double, -1e6);
    primitive("widened", ConstantDescs.CD_long, 12);
    reference("string", constant("string", CD_String, "text"));
    reference("null", constant("null", CD_String));
    ConstantDesc shared = constant("shared", CD_int, 1);
    reference("nested", constant("list", CD_String, shared, constant("list", CD_Object, shared, 2.0, CD_String),
        constant("null", CD_Object), Generated.type("(I)V")));
    failing("exception", constant("exception", CD_int));
    failing("linkage error", constant("linkage", CD_Object));
    failing("wrong type", constant("string", CD_String, 1));
    failing("null for an int", constant("null", CD_int));
    failing("failing argument", constant("list", CD_String, constant("exception", CD_Object)));
  }
}
