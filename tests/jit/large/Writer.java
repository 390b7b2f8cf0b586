import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.CodeAttribute;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Writes and compiles classes whose one method has 4 to 8 KB of bytecode. Arguments: a folder, the first seed, and how many. */
public final class Writer {
    private static final int SMALLEST = 4096;
    private static final int LARGEST = 8192;

    private Writer() {}

    public static void main(String[] args) throws IOException {
        long first = Long.parseLong(args[1]);
        for (long seed = first; seed < first + Long.parseLong(args[2]); seed++) {
            int wanted = SMALLEST + 500 + (int) (seed * 997 % 3000);
            int statements = 50;
            for (int size; (size = compile(args[0], seed, statements)) < SMALLEST || size > LARGEST; )
                statements = statements * wanted / size + (size < wanted ? 1 : 0);
        }
    }

    /** Gives the size of the method. */
    private static int compile(String folder, long seed, int statements) throws IOException {
        String name = "L" + seed;
        Path source = Files.writeString(Path.of(folder, name + ".java"), new Shapes(seed).program(name, statements));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-cp", folder, "-d", folder, source.toString()) != 0)
            throw new IOException(source + " does not compile");
        return ClassFile.of().parse(Path.of(folder, name + ".class")).methods().stream()
                .mapToInt(method -> ((CodeAttribute) method.code().orElseThrow()).codeLength()).max().orElseThrow();
    }
}
