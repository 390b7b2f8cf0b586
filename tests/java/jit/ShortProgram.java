// minivm only: it looks for our compiler's library
// flags: -XX:-CompileEagerly -XX:CompileThreshold=5000
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Lambdas, concatenation and formatting warm many small methods, but not enough to load LLVM. */
public class ShortProgram {
    public static void main(String[] args) throws Exception {
        Supplier<String> greeting = () -> "hello, " + args.length + " arguments";
        System.out.printf("%s%n", greeting.get());
        System.out.println("LLVM loaded: " + Files.readString(Path.of("/proc/self/maps")).contains("libLLVM"));
    }
}
