import static java.lang.constant.ConstantDescs.CD_Object;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipFile;

/**
 * Usage: Mutants SEED COUNT [JAR]
 *
 * <p>Damages classes at random, the samples' or the jar's, and prints what the VM makes of each. Two VMs must print the
 * same. -Dkeep=FOLDER saves the mutants that pass, and -Dexplain=true adds the errors' messages.
 */
public final class Mutants {
  private Mutants() {}

  /** Where a method's code starts in the class file, and how long it is. */
  record Span(int start, int length) {}

  record Seed(String name, byte[] bytes, List<Span> code, boolean canRun) {
    static Seed of(byte[] bytes, boolean canRun) {
      ClassModel model = ClassFile.of().parse(bytes);
      String text = new String(bytes, StandardCharsets.ISO_8859_1);
      List<Span> spans = new ArrayList<>();
      for (CodeAttribute code : codeOf(model)) {
        String length = "\0\0" + (char) (code.codeLength() >> 8) + (char) (code.codeLength() & 0xFF);
        int start = text.indexOf(length + new String(code.codeArray(), StandardCharsets.ISO_8859_1)) + 4;
        // Longer methods get more of the damage.
        for (int i = 0; i <= code.codeLength() / 16; i++) spans.add(new Span(start, code.codeLength()));
      }
      return new Seed(model.thisClass().asInternalName().replace('/', '.'), bytes, spans, canRun);
    }
  }

  static List<CodeAttribute> codeOf(ClassModel model) {
    List<CodeAttribute> all = new ArrayList<>();
    for (MethodModel method : model.methods()) method.findAttribute(Attributes.code()).ifPresent(all::add);
    return all;
  }

  static final class Definer extends ClassLoader {
    Definer(ClassLoader parent) {
      super(parent);
    }

    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  /** What an old compiler made of nested `finally` blocks. */
  static void nestedFinally(CodeBuilder b) {
    Label outer = b.newLabel(), inner = b.newLabel(), other = b.newLabel(), handler = b.newLabel();
    b.iconst_1().istore(1).ldc("text").astore(2);
    Label start = b.newBoundLabel();
    b.iload(0).ifeq(other).bipush(6).iload(0).iconst_1().isub().idiv().istore(5);
    Label end = b.newBoundLabel();
    Assembler.jsr(b, outer).iload(5).iload(1).iadd().ireturn();
    b.labelBinding(other).lconst_1().lstore(5);
    Assembler.jsr(b, outer).lload(5).l2i().ireturn();
    b.labelBinding(handler).astore(5);
    Assembler.jsr(b, outer).aload(5).athrow();
    b.labelBinding(outer).astore(3).iinc(1, 2);
    Assembler.jsr(b, inner).aload(2).pop();
    Assembler.ret(Assembler.jsr(b, inner), 3);
    b.labelBinding(inner).astore(4).new_(CD_Object).dup().invokespecial(CD_Object, "<init>", Assembler.type("()V"));
    Assembler.ret(b.astore(2), 4).exceptionCatchAll(start, end, handler);
  }

  static List<Seed> samples() throws IOException {
    List<Seed> seeds = new ArrayList<>();
    for (String name : List.of("Straight", "Inheriting", "Inheriting$Inner", "Modern")) {
      try (InputStream in = Mutants.class.getResourceAsStream("Samples$" + name + ".class")) {
        seeds.add(Seed.of(in.readAllBytes(), name.equals("Straight")));
      }
    }
    seeds.add(Seed.of(Assembler.assemble("Finally", ClassFile.JAVA_5_VERSION,
        c -> c.withMethodBody("run", Assembler.type("(I)I"), Assembler.STATIC, Mutants::nestedFinally)), true));
    return seeds;
  }

  static List<Seed> classesIn(Path jar) throws IOException {
    List<Seed> seeds = new ArrayList<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (var entry : zip.stream().filter(e -> e.getName().endsWith(".class") && e.getSize() < 8000).toList())
        seeds.add(Seed.of(zip.getInputStream(entry).readAllBytes(), false));
    }
    seeds.removeIf(seed -> seed.code.isEmpty());
    return seeds;
  }

  static byte[] mutate(Seed seed, Random random) {
    byte[] bytes = seed.bytes.clone();
    // A third go to the verifier that infers types, at once or as a second chance.
    int age = random.nextInt(6);
    if (age < 2) bytes[7] = (byte) Math.min(bytes[7], ClassFile.JAVA_5_VERSION + age);
    do {
      Span code = seed.code.get(random.nextInt(seed.code.size()));
      int inside = code.start + random.nextInt(code.length);
      int tables = Math.min(bytes.length - 1, code.start + code.length + random.nextInt(20 + code.length));
      int nudge = random.nextBoolean() ? 1 + random.nextInt(4) : -1 - random.nextInt(4);
      switch (random.nextInt(10)) {
        case 0, 1 -> bytes[inside] = (byte) random.nextInt(202);
        case 2, 3, 4 -> bytes[inside] += (byte) nudge;
        case 5 -> bytes[inside] = bytes[code.start + random.nextInt(code.length)];
        case 6, 7 -> bytes[tables] += (byte) nudge;
        case 8 -> bytes[code.start - (random.nextBoolean() ? 5 : 7)] += (byte) nudge; // max_locals or max_stack
        default -> bytes[8 + random.nextInt(bytes.length - 8)] += (byte) nudge;
      }
    } while (random.nextInt(5) == 0);
    return bytes;
  }

  /** True only if all jumps and handlers lead forward. */
  static boolean mustEnd(byte[] bytes) {
    for (CodeAttribute code : codeOf(ClassFile.of().parse(bytes))) {
      int bci = 0;
      for (var element : code) {
        List<Label> targets = new ArrayList<>();
        List<SwitchCase> cases = List.of();
        if (element instanceof BranchInstruction branch) targets.add(branch.target());
        if (element instanceof JsrInstruction jsr) targets.add(jsr.target());
        if (element instanceof TableSwitchInstruction table && targets.add(table.defaultTarget())) cases = table.cases();
        if (element instanceof LookupSwitchInstruction keys && targets.add(keys.defaultTarget())) cases = keys.cases();
        for (SwitchCase entry : cases) targets.add(entry.target());
        for (Label target : targets) if (code.labelToBci(target) <= bci) return false;
        if (element instanceof java.lang.classfile.Instruction instruction) bci += instruction.sizeInBytes();
      }
      for (var handler : code.exceptionHandlers())
        if (code.labelToBci(handler.handler()) < code.labelToBci(handler.tryEnd())) return false;
    }
    return true;
  }

  static String run(Class<?> loaded, byte[] bytes) {
    try {
      if (!mustEnd(bytes)) return " may loop";
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException e) {
      return " may loop"; // the library is stricter about tables that a VM ignores
    }
    StringBuilder results = new StringBuilder();
    for (int n = 0; n < 4; n++) {
      try {
        results.append(' ').append(loaded.getMethod("run", int.class).invoke(null, n));
      } catch (ReflectiveOperationException | LinkageError | NullPointerException e) {
        results.append((e instanceof InvocationTargetException ? e.getCause() : e).getClass().getSimpleName());
      }
    }
    return results.toString();
  }

  /** The library's own verifier checks only stack maps, and adds format rules of its own, which name no method. */
  static boolean libraryRejects(byte[] bytes) {
    try {
      return bytes[7] > ClassFile.JAVA_6_VERSION
          && ClassFile.of().verify(bytes).stream().anyMatch(e -> String.valueOf(e.getMessage()).contains(" @"));
    } catch (ClassCastException e) {
      return false; // it trips over an attribute that is out of place, which a VM ignores
    }
  }

  static String judge(Seed seed, byte[] bytes, ClassLoader parent, int number) throws IOException {
    Class<?> loaded;
    try {
      loaded = new Definer(parent).define(seed.name, bytes);
      loaded.getDeclaredFields(); // links it
    } catch (LinkageError e) {
      return Boolean.getBoolean("explain") ? e.toString().lines().limit(6).toList().toString() : e.getClass().getName();
    }
    String folder = System.getProperty("keep");
    if (folder != null) Files.write(Path.of(folder, seed.name + "-" + number), bytes);
    if (parent == Mutants.class.getClassLoader() && libraryRejects(bytes)) return "ok, but not to ClassFile.verify";
    return seed.canRun ? "ok" + run(loaded, bytes) : "ok";
  }

  public static void main(String[] args) throws IOException {
    Random random = new Random(Long.parseLong(args[0]));
    Path jar = args.length > 2 ? Path.of(args[2]) : null;
    List<Seed> seeds = jar == null ? samples() : classesIn(jar);
    ClassLoader parent = jar == null ? Mutants.class.getClassLoader() : new URLClassLoader(new URL[] {jar.toUri().toURL()});
    for (int number = 0; number < Integer.parseInt(args[1]); number++) {
      Seed seed = seeds.get(random.nextInt(seeds.size()));
      byte[] bytes = mutate(seed, random);
      System.out.println(number + " " + seed.name + " v" + bytes[7] + " " + judge(seed, bytes, parent, number));
    }
  }
}
