package minivm.suite.programs;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import minivm.suite.Program;
import minivm.suite.Resources;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.eclipse.jdt.core.compiler.CharOperation;
import org.eclipse.jdt.internal.compiler.ClassFile;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.classfmt.ClassFileReader;
import org.eclipse.jdt.internal.compiler.classfmt.ClassFormatException;
import org.eclipse.jdt.internal.compiler.env.INameEnvironment;
import org.eclipse.jdt.internal.compiler.env.NameEnvironmentAnswer;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;

/**
 * Eclipse's compiler builds a project of classes made from inputs/Stage.java.txt, on one thread and in memory. A sample
 * of the classes is then run, and must compute what their source says.
 */
public final class Ecj implements Program {
    private static final int SAMPLE_EVERY = 16, PROBE = 12;

    private final String[] sources;
    private final int[] factors;
    private final Map<String, byte[]> classes = new HashMap<>();

    public Ecj(Settings settings) {
        String template = Resources.read("inputs/Stage.java.txt");
        Random random = new Random(1);
        sources = new String[settings.sized(24, 160)];
        factors = random.ints(sources.length, 2, 1000).toArray();
        for (int i = 0; i < sources.length; i++) {
            sources[i] = template.replace("$NAME", "Stage" + i).replace("$FACTOR", Integer.toString(factors[i]))
                    .replace("$OTHER", "Stage" + random.nextInt(sources.length));
        }
    }

    @Override
    public void run(Workers workers) {
        CompilationUnit[] units = new CompilationUnit[sources.length];
        Arrays.setAll(units, i -> new CompilationUnit(sources[i].toCharArray(), "Stage" + i + ".java", "UTF-8"));
        CompilerOptions options = new CompilerOptions(Map.of(CompilerOptions.OPTION_Source, "1.8",
                CompilerOptions.OPTION_Compliance, "1.8", CompilerOptions.OPTION_TargetPlatform, "1.8"));
        new Compiler(new ClassLibrary(), DefaultErrorHandlingPolicies.exitAfterAllProblems(), options, this::keep,
                new DefaultProblemFactory(Locale.ROOT)).compile(units);
    }

    private void keep(CompilationResult result) {
        if (result.hasErrors()) throw new AssertionError("wrong result: " + result);
        for (ClassFile file : result.getClassFiles()) {
            classes.put(CharOperation.toString(file.getCompoundName()), file.getBytes());
        }
    }

    @Override
    public void check() throws ReflectiveOperationException {
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                byte[] bytes = classes.get(name);
                if (bytes == null) throw new ClassNotFoundException(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
        };
        for (int i = 0; i < sources.length; i += SAMPLE_EVERY) {
            IntUnaryOperator stage = (IntUnaryOperator) loader.loadClass("Stage" + i).getConstructor().newInstance();
            Program.expectEqual("a compiled class's answer", factors[i] * PROBE * (PROBE - 1) / 2,
                    stage.applyAsInt(PROBE));
        }
        classes.clear();
    }

    /** The running VM's own, which this release of the compiler could not find by itself. */
    private static final class ClassLibrary implements INameEnvironment {
        @Override
        public NameEnvironmentAnswer findType(char[][] name) {
            String file = new String(CharOperation.concatWith(name, '/')) + ".class";
            try (InputStream in = Object.class.getModule().getResourceAsStream(file)) {
                if (in == null) return null;
                return new NameEnvironmentAnswer(new ClassFileReader(in.readAllBytes(), file.toCharArray()), null);
            } catch (IOException | ClassFormatException e) {
                throw new IllegalStateException(file, e);
            }
        }

        @Override
        public NameEnvironmentAnswer findType(char[] name, char[][] inPackage) {
            return findType(CharOperation.arrayConcat(inPackage, name));
        }

        @Override
        public boolean isPackage(char[][] parent, char[] name) {
            char[][] parts = parent == null ? new char[][] {name} : CharOperation.arrayConcat(parent, name);
            String whole = CharOperation.toString(parts);
            return whole.equals("java") || Object.class.getModule().getPackages().contains(whole);
        }

        @Override
        public void cleanup() {}
    }
}
