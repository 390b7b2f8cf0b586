import static java.lang.classfile.attribute.StackMapFrameInfo.SimpleVerificationTypeInfo.INTEGER;
import static java.lang.classfile.attribute.StackMapFrameInfo.SimpleVerificationTypeInfo.TOP;
import static java.lang.classfile.attribute.StackMapFrameInfo.SimpleVerificationTypeInfo.UNINITIALIZED_THIS;
import static java.lang.constant.ConstantDescs.CD_Number;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.ObjectVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.UninitializedVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.VerificationTypeInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Consumer;

/** One method for each rule of the verifier, in class files of version 49, 50 and 69. */
public final class TypeRules {
  static final ClassDesc T = ClassDesc.of("T");
  static final ClassDesc SUPER = ClassDesc.of("java.util.AbstractList");

  static Class<?> define(int version, String name, String descriptor, Consumer<CodeBuilder> body) {
    byte[] bytes = Assembler.assemble("T", version, c -> c.withSuperclass(SUPER).withField("own", CD_int, 0)
        .withMethodBody(name, Assembler.type(descriptor), name.equals("m") ? Assembler.STATIC : 0, body));
    return new Mutants.Definer(null).define("T", bytes);
  }

  static void show(String what, String name, String descriptor, Consumer<CodeBuilder> body) {
    StringBuilder line = new StringBuilder(what).append(':');
    for (int version : new int[] {ClassFile.JAVA_5_VERSION, ClassFile.JAVA_6_VERSION, ClassFile.JAVA_25_VERSION})
      line.append(' ').append(Assembler.link(define(version, name, descriptor, body)));
    System.out.println(line);
  }

  static void method(String what, String descriptor, Consumer<CodeBuilder> body) {
    show(what, "m", descriptor, body);
  }

  static void constructor(String what, Consumer<CodeBuilder> body) {
    show(what, "<init>", "()V", body);
  }

  static void returns(String from, String to) {
    method(from + " as " + to, "(" + from + ")" + to, b -> b.aload(0).areturn());
  }

  static void claim(CodeBuilder b, Label at, List<VerificationTypeInfo> locals, VerificationTypeInfo... stack) {
    b.with(StackMapTableAttribute.of(List.of(StackMapFrameInfo.of(at, locals, List.of(stack)))));
  }

  static CodeBuilder construct(CodeBuilder b, ClassDesc type) {
    return b.invokespecial(type, "<init>", MTD_void);
  }

  static void assignments() {
    returns("Ljava/lang/Integer;", "Ljava/lang/Number;");
    returns("Ljava/lang/Number;", "Ljava/lang/Integer;");
    returns("Ljava/lang/Object;", "Ljava/lang/Runnable;");
    returns("[I", "Ljava/lang/Runnable;");
    returns("[Ljava/lang/String;", "Ljava/lang/Runnable;");
    returns("[I", "Ljava/io/Serializable;");
    returns("[[I", "[Ljava/lang/Object;");
    returns("[I", "[Ljava/lang/Object;");
    returns("[Z", "[B");
    returns("LMissing;", "LMissing;");
    returns("LMissing;", "Ljava/lang/Runnable;");
    returns("LMissing;", "Ljava/lang/Number;");
    method("int as reference", "(I)Ljava/lang/Object;", b -> b.aload(0).areturn());
    method("half-overwritten long", "(J)J", b -> b.iconst_0().istore(1).lload(0).lreturn());
    method("half of a long", "(J)V", b -> b.lload(0).pop().return_());
    method("ints from longs", "([J)I", b -> b.aload(0).iconst_0().iaload().ireturn());
    method("throw a string", "()V", b -> b.ldc("text").athrow());
    method("field of another class", "(Ljava/lang/String;)I", b -> b.aload(0).getfield(T, "own", CD_int).ireturn());
  }

  static void protectedMembers() {
    method("protected field of own", "(LT;)I", b -> b.aload(0).getfield(SUPER, "modCount", CD_int).ireturn());
    method("protected field of a sibling", "(Ljava/util/ArrayList;)I",
        b -> b.aload(0).getfield(SUPER, "modCount", CD_int).ireturn());
    for (String receiver : List.of("LT;", "[I", "Ljava/lang/String;"))
      method("clone of " + receiver, "(" + receiver + ")Ljava/lang/Object;",
          b -> b.aload(0).invokevirtual(CD_Object, "clone", Assembler.type("()Ljava/lang/Object;")).areturn());
    method("protected constructor", "()V", b -> construct(b.new_(SUPER), SUPER).return_());
    method("special call of a stranger", "(LT;)I",
        b -> b.aload(0).invokespecial(CD_String, "length", Assembler.type("()I")).ireturn());
  }

  static void construction() {
    method("unconstructed", "()Ljava/lang/Object;", b -> b.new_(CD_Object).areturn());
    method("constructed twice", "()V", b -> construct(construct(b.new_(CD_Object).dup(), CD_Object), CD_Object).return_());
    method("wrong constructor", "()V", b -> construct(b.new_(CD_String), CD_Object).return_());
    method("constructed in a local", "()Ljava/lang/Object;",
        b -> construct(b.new_(CD_Object).dup().astore(0), CD_Object).aload(0).areturn());
    method("loop with an unconstructed object", "(I)V", b -> {
      Label made = b.newBoundLabel();
      Label loop = b.new_(CD_Object).newBoundLabel();
      construct(b.iload(0).ifne(loop), CD_Object).return_();
      claim(b, loop, List.of(INTEGER), UninitializedVerificationTypeInfo.of(made));
    });
    constructor("no super()", b -> b.return_());
    constructor("grandparent's constructor", b -> construct(b.aload(0), CD_Object).return_());
    constructor("own field first", b -> construct(b.aload(0).dup().iconst_1().putfield(T, "own", CD_int), SUPER).return_());
    constructor("inherited field first",
        b -> construct(b.aload(0).dup().iconst_1().putfield(T, "modCount", CD_int), SUPER).return_());
    constructor("forgotten this", b -> {
      Label end = b.newLabel();
      claim(b.goto_(end).labelBinding(end).return_(), end, List.of(TOP));
    });
    constructor("second try at super()", b -> {
      Label start = b.newBoundLabel();
      Label end = construct(b.aload(0), SUPER).newBoundLabel();
      Label handler = b.return_().newBoundLabel();
      construct(b.pop().aload(0), SUPER).return_().exceptionCatchAll(start, end, handler);
      claim(b, handler, List.of(UNINITIALIZED_THIS), ObjectVerificationTypeInfo.of(CD_Throwable));
    });
  }

  static void joins() {
    for (ClassDesc claimed : List.of(CD_Number, CD_String, CD_Object))
      method("Integer and Long claimed to be " + claimed.displayName(),
          "(Ljava/lang/Integer;Ljava/lang/Long;)Ljava/lang/Number;", b -> {
            Label join = b.newLabel();
            b.aload(0).dup().ifnull(join).pop().aload(1).labelBinding(join).areturn();
            claim(b, join, List.of(), ObjectVerificationTypeInfo.of(claimed));
          });
    method("no frame", "(I)V", b -> {
      Label join = b.newLabel();
      b.iload(0).ifeq(join).labelBinding(join).return_();
    });
    method("handler sees an overwritten local", "(I)I", b -> {
      Label start = b.newBoundLabel();
      Label handler = b.aconst_null().astore(0).aload(0).athrow().newBoundLabel();
      b.iload(0).ireturn().exceptionCatchAll(start, handler, handler);
      claim(b, handler, List.of(INTEGER), ObjectVerificationTypeInfo.of(CD_Throwable));
    });
    method("catch a string", "()V", b -> {
      Label start = b.newBoundLabel();
      Label handler = b.return_().newBoundLabel();
      b.return_().exceptionCatch(start, handler, handler, CD_String);
      claim(b, handler, List.of(), ObjectVerificationTypeInfo.of(CD_String));
    });
  }

  static void subroutine(String what, Consumer<CodeBuilder> body) {
    method(what, "(I)I", b -> {
      Label entry = b.newLabel();
      body.accept(Assembler.jsr(b, entry).iload(0).ireturn().labelBinding(entry));
    });
  }

  static void subroutines() {
    method("nested finally", "(I)I", Mutants::nestedFinally);
    subroutine("subroutine changes a local", b -> Assembler.ret(b.astore(1).aconst_null().astore(0), 1));
    subroutine("address as reference", b -> Assembler.ret(b.astore(1).aload(1).pop(), 1));
    subroutine("return through an int", b -> Assembler.ret(b.astore(1), 0));
    subroutine("recursive subroutine", b -> {
      Label again = b.newBoundLabel();
      Assembler.ret(Assembler.jsr(b.astore(1), again), 1);
    });
  }

  /** In a descriptor, a hidden class's name means another class. */
  static void hiddenClass() throws ReflectiveOperationException {
    byte[] bytes = Assembler.assemble("TypeRules", ClassFile.JAVA_25_VERSION,
        c -> c.withMethodBody("self", Assembler.type("()LTypeRules;"), 0, b -> b.aload(0).areturn()));
    try {
      MethodHandles.lookup().defineHiddenClass(bytes, true);
    } catch (VerifyError e) {
      System.out.println("hidden class as its namesake: " + e.getMessage().lines().findFirst().orElseThrow());
    }
    bytes = Assembler.assemble("TypeRules", ClassFile.JAVA_25_VERSION, c -> c.withMethodBody("type",
        Assembler.type("()Ljava/lang/Object;"), Assembler.STATIC, b -> b.ldc(Assembler.type("()LTypeRules;")).areturn()));
    Object type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getMethod("type").invoke(null);
    System.out.println("its method types mean the namesake: " + type.equals(MethodType.methodType(TypeRules.class)));
  }

  public static void main(String[] args) throws Exception {
    assignments();
    protectedMembers();
    construction();
    joins();
    subroutines();
    hiddenClass();

    Class<?> bad = define(ClassFile.JAVA_25_VERSION, "m", "()V", b -> b.ldc("text").athrow());
    System.out.println("a failure repeats: " + Assembler.link(bad) + " " + Assembler.link(bad));
    Class<?> unusable = define(ClassFile.JAVA_25_VERSION, "m", "(I)I", b -> {
      Label join = b.newLabel();
      b.iload(0).dup().ifeq(join).i2f().labelBinding(join).iload(0).ireturn();
      claim(b, join, List.of(INTEGER), TOP);
    });
    System.out.println("an int and a float meet on the stack: " + unusable.getMethod("m", int.class).invoke(null, 7));
  }
}
